import csv
import json
import re
import shlex
from pathlib import Path

import pytest

from gpsearch import InputError, list_features, load_rule, predict
from gpsearch.api.demo import SAMPLE_HYPOTHESES, SAMPLE_TEXT
from gpsearch.cli.app import build_parser
from gpsearch.rules.export.targets import TARGETS
from gpsearch.rules.structure import features_of
from tests.api.toy import QUICK_OPTIONS, pair_rows, read_rows, write_rows

COMMANDS = build_parser().commands
MANUAL = Path(__file__).parents[2] / "docs/commands.md"


@pytest.mark.parametrize("name", COMMANDS)
def test_every_help_has_examples_that_parse(gpsearch, name):
    code, out, _ = gpsearch(name, "--help")
    examples = [shlex.split(line) for line in out.partition("examples:\n")[2].splitlines()]
    assert code == 0
    assert examples
    for example in examples:
        assert build_parser().parse_command(example[1:]).command is COMMANDS[name].get_default("command")


@pytest.mark.parametrize("name", COMMANDS)
def test_the_manual_names_every_command_and_option(name):
    manual = MANUAL.read_text(encoding="utf-8")
    assert f"gpsearch {name}" in manual
    for action in COMMANDS[name].options.values():
        assert any(option in manual for option in action.option_strings)


@pytest.mark.parametrize("name", COMMANDS)
def test_no_repeated_option_is_dropped(name):
    text = COMMANDS[name].format_help()
    example = shlex.split(text.partition("examples:\n")[2].splitlines()[0])[1:]
    for flag in re.findall(r"^  (?:-\w(?: \S+)?, )?(--[\w-]+) \S", text, re.MULTILINE):
        action = COMMANDS[name].options[flag]
        first, second = map(str, [*(action.choices or ("2", "3"))][:2])
        repeated = [*example, flag, first, flag, second]
        if isinstance(action.default, list):
            assert getattr(build_parser().parse_command(repeated), action.dest)[-2:] == [first, second]
        else:
            with pytest.raises(InputError, match=f"{flag} takes one value"):
                build_parser().parse_command(repeated)


def test_messages_name_options_as_the_command_line_does():
    message = 'Raise `max_size`, or use `ways=2` or `metric="f1"`. `other` stays.'
    assert (
        build_parser().with_flags(message)
        == "Raise --max-size, or use --ways 2 or --metric f1. `other` stays."
    )


def test_the_help_lists_every_export_target(gpsearch):
    assert "|".join(TARGETS) in gpsearch("export", "--help").out


def test_evolve_then_every_command_that_takes_its_run(gpsearch):
    code, out, err = gpsearch("evolve", "pairs.csv", "--test", "pairs.csv", *QUICK_OPTIONS)
    run = "results/pairs-1"
    formula = gpsearch("export", run).out.strip()
    assert code == 0
    assert formula in out
    assert "dirrel-4" in out
    assert "also occur in the training data" in err
    assert formula in gpsearch("front", run).out
    assert Path(gpsearch("report", run).out.strip()).samefile(f"{run}/report.html")
    assert "Verdict:   entailment" in gpsearch("explain", run, *list(pair_rows()[0].values())[1:3]).out
    assert json.loads(gpsearch("ablate", "pairs.csv", "--rule", run, "--json").out)["formula"] == formula
    assert gpsearch("predict", run, "pairs.csv", "-o", "out.csv")[:2] == (0, "")
    assert [row["prediction"] for row in read_rows(Path("out.csv"))] == [row["label"] for row in pair_rows()]
    extended = json.loads(gpsearch("resume", run, "--generations", "8", "--jobs", "1", "--json").out)
    assert extended["summary"]["generations"] == 20


def test_an_existing_run_is_never_overwritten(gpsearch):
    gpsearch("evolve", "table.csv", "--test", "table.csv", *QUICK_OPTIONS)
    saved = Path("results/table-1/rule.json").read_bytes()
    assert gpsearch("evolve", "table.csv", "-o", "results/table-1", "--seed", "5", *QUICK_OPTIONS).code == 2
    for file in Path("results/table-1").iterdir():
        assert gpsearch("export", "dirrel-2", "-o", str(file)).code == 2
    assert gpsearch("export", "results/table-1", "-o", "results/table-1/rule.py").code == 0
    assert (
        json.loads(gpsearch("evolve", "table.csv", "--json", *QUICK_OPTIONS).out)["run"] == "results/table-2"
    )
    assert Path("results/table-1/rule.json").read_bytes() == saved


def test_the_demo_fits_a_screen_and_owns_up_to_wrong_verdicts(gpsearch):
    code, out, _ = gpsearch("demo", "--generations", "5", "--jobs", "1", "-o", "demo")
    rule = load_rule("demo")
    assert code == 0
    assert len(out.splitlines()) - len(features_of(rule)) <= 25
    for part in (str(rule), "rte3-test: 800 pairs", "dirrel-3-retuned", "Report: demo/report.html"):
        assert part in out
    for name in features_of(rule):
        assert list_features()[name] in out
    for hypothesis, right in SAMPLE_HYPOTHESES.items():
        [label] = predict(rule, (SAMPLE_TEXT, hypothesis)).labels
        assert re.search(rf"{hypothesis} +-> {label} +.{'right' if label == right else 'wrong'}", out)


def test_several_data_sets_share_one_table(gpsearch):
    write_rows(Path("few.csv"), pair_rows()[:3])
    command = ("score", "pairs.csv", "few.csv", "--rule", "hint >= 0")
    header, rule, _ = csv.reader(gpsearch(*command, "--to", "csv").out.splitlines())
    assert (rule[header.index("pairs")], rule[header.index("few")]) == ("50.0", "66.7")
    found = json.loads(gpsearch(*command, "--json").out)
    assert [(each["data"], each["pairs"]) for each in found] == [("pairs.csv", 120), ("few.csv", 3)]
    assert gpsearch(*command, "--to", "latex", "--by", "task").out.count("begin{tabular}") == 3
    assert "few.csv: Two-way confusion" in gpsearch(*command, "--details").out


def test_score_prints_json_with_the_rules_in_the_order_given(gpsearch):
    rules = ["rel_h > 0.5", "dirrel-4", "hint < 0"]
    out = gpsearch("score", "pairs.csv", *(f"--rule={rule}" for rule in rules), "--by", "task", "--json").out
    scores = json.loads(out)
    assert [rule["name"] for rule in scores["rules"]] == rules
    assert (scores["pairs"], scores["rules"][0]["accuracy"], scores["rules"][2]["accuracy"]) == (120, 1, 0.5)
    assert scores["rules"][0]["breakdown"]["pony"]["pairs"] == 30


def test_the_reading_options_settle_an_unusual_file(gpsearch):
    rows = [
        {"p": "Un café é bom.", "q": "Un café.", "y": "1"},
        {"p": "Cats sleep.", "q": "Prices fell.", "y": "0"},
    ]
    write_rows(Path("odd.csv"), rows, encoding="cp1252")
    options = "--encoding cp1252 --text-column p --hypothesis-column q --label-column y --labels 1=yes,0=no"
    out = gpsearch("score", "odd.csv", "--rule", "rel_h > 0.5", "--json", *options.split()).out
    assert json.loads(out)["rules"][0]["accuracy"] == 1


def test_the_feature_settings_reach_the_features(gpsearch):
    pair = ("explain", "rel_h > 0", "A car.", "An automobile.", "--json")
    options = ((), ("--word-weights", "synonym=0.25"), ("--wordnet", "none"))
    assert [json.loads(gpsearch(*pair, *each).out)["features"]["rel_h"] for each in options] == [0.9, 0.25, 0]


def test_a_fitted_cosine_is_the_same_saved_or_exported(gpsearch):
    printed = gpsearch("retune", "cosine-log", "pairs.csv", "-o", "cosine.json").out
    assert "cos_word_log" in printed
    assert gpsearch("export", "cosine.json").out == printed
    assert gpsearch("export", "cosine-log", "--train", "pairs.csv").out == printed


def test_features_writes_a_table_and_lists_its_columns(gpsearch):
    assert gpsearch("features", "pairs.csv", "-o", "all.csv")[:2] == (0, "")
    listed = re.findall(r"^[a-z]\w*", gpsearch("features", "--list").out, re.MULTILINE)
    listed = [name for name in listed if not name.startswith("nli_")]
    assert list(read_rows(Path("all.csv"))[0])[2 : 2 + len(listed)] == listed


def test_a_submission_lists_the_entailing_sentences(gpsearch):
    files = {
        "Corpus/D.xml": '<DOC doc_id="D"><TEXT><S s_id="1">Prices fell.</S>'
        '<S s_id="2">Dogs bark.</S></TEXT></DOC>',
        "Main_Task/Main_hypotheses.xml": '<HYPOTHESES><H h_id="7"><text>Dogs bark.</text></H></HYPOTHESES>',
        "Main_Task/Main_evaluation_pairs.xml": '<topic id="T"><H h_id="7"><CANDIDATE doc_id="D" s_id="1"/>'
        '<CANDIDATE doc_id="D" s_id="2"/></H></topic>',
    }
    for name, content in files.items():
        (path := Path("topics/Topic_T", name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
    assert gpsearch("predict", "rel_h > 0.5", "topics", "--submission", "answer.xml").code == 0
    assert 's_id="2"' in Path("answer.xml").read_text()
    assert 's_id="1"' not in Path("answer.xml").read_text()
    assert gpsearch("predict", "dirrel-2", "topics", "--submission", "topics/Topic_T/Corpus/D.xml").code == 2


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("evolv pairs.csv", "Did you mean 'evolve'"),
        ("evolve pairs.csv --generation 5", "Did you mean '--generations'"),
        ("evolve", "required: TRAIN"),
        ("evolve absent.csv", "absent.csv"),
        ("evolve pairs.csv --metric f2", "Choose from"),
        ("evolve pairs.csv --seed x", "invalid int"),
        ("evolve table.csv --features rel_h", "Give the pairs"),
        ("score pairs.csv --rule dirrel4", "Did you mean 'dirrel-4'"),
        ("score pairs.csv --rule rel_hh>1", "Did you mean 'rel_h'"),
        ("score pairs.csv --rule rel_h>>1", "expected"),
        ("score pairs.csv --rule cosine", "with --train"),
        ("score pairs.csv --rule .", "no rule.json"),
        ("score pairs.csv --rule pairs.csv", "holds no rule"),
        ("score pairs.csv --tagger lexcon", "Did you mean 'lexicon'"),
        ("score pairs.csv --jobs 0", "--jobs"),
        ("score pairs.csv --to csv --by task", "--to csv cannot go with --by"),
        ("score pairs.csv --to csv --json", "either --json or --to"),
        ("predict dirrel-2 pairs.csv -o out.csv --fallback general", "as in --unsure 0.8"),
        ("explain a>1 --value a", "NAME=NUMBER"),
        ("explain a>1 --value a=1 --value a=2", "'a' twice"),
        ("export dirrel-2 --to pyton", "Did you mean 'python'"),
        ("export cosine --train pairs.csv -o pairs.csv", "overwrite the input"),
        ("predict dirrel-2 pairs.csv", "-o OUT.csv"),
        ("predict dirrel-2 pairs.csv -o pairs.csv", "overwrite the input"),
        ("predict dirrel-2 pairs.csv -o .", "folder"),
        ("predict dirrel-2 pairs.csv -o pairs.csv/out.csv", "pairs.csv"),
        ("predict dirrel-2 pairs.csv --submission out.xml", "RTE-6"),
        ("ablate table.csv", "needs the pairs"),
        ("features table.csv -o out.csv", "needs the pairs"),
        ("features pairs.csv", "-o TABLE.csv"),
        ("features pairs.csv -o words.txt --frequencies words.txt", "overwrite the input"),
        ("resume absent", "absent"),
        ("report pairs.csv", "not a folder"),
        ("compile-wordnet . -o wordnet.npz", "data.noun"),
    ],
)
def test_bad_input_exits_with_2_and_one_message(gpsearch, command, message):
    Path("words.txt").write_text("some words")
    code, out, err = gpsearch(*command.split())
    assert (code, out, err.count("gpsearch: error: ")) == (2, "", 1)
    assert message in err


@pytest.mark.parametrize("classes", [("benign", "malignant"), ("low", "middle", "high")])
def test_own_classes_pass_through_every_command_with_no_talk_of_entailment(gpsearch, classes):
    rows = [{"a": row / 90, "label": classes[row * len(classes) // 90]} for row in range(90)]
    write_rows(Path("own.csv"), rows)
    commands = [
        f"evolve own.csv --test own.csv -o run --details {' '.join(QUICK_OPTIONS)}",
        "resume run --generations 1 --jobs 1",
        "front run",
        "report run",
        "score own.csv --rule run --details",
        "retune run own.csv -o tuned.json",
        "predict tuned.json own.csv -o out.csv --unsure 0.9 --fallback run",
        "explain tuned.json --value a=0.99",
        *(f"export tuned.json --to {target}" for target in TARGETS),
    ]
    for command in commands:
        code, out, err = gpsearch(*command.split())
        assert code == 0, err
        assert "entail" not in (out + err).lower()
    assert "entail" not in Path("run/report.html").read_text(encoding="utf-8").lower()
    assert {row["prediction"] for row in read_rows(Path("out.csv"))} == set(classes)
    other_ways = str(5 - len(classes))
    for command in ("evolve own.csv", "predict run own.csv -o out.csv"):
        assert gpsearch(*command.split(), "--ways", other_ways).code == 2
