"""An NLI model as a user meets it. All but the first two tests need the extra `models`."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import gpsearch
from gpsearch import FeatureSettings, InputError
from gpsearch.cli import main
from gpsearch.features.nli.model import SUGGESTED, Model
from gpsearch.features.nli.windows import readings_of

BOTH = ["nli_entailment", "nli_contradiction"]
PAIRS = [
    (f"The {thing} is {'very ' * count}old.", f"The {thing} is {age}.")
    for count, thing in enumerate(["ship", "harbour", "net", "lighthouse", "map"])
    for age in ("old", "quite new")
]
ON_THE_HUB = Model("someone/nli", "0" * 40, "0" * 64, tuple(BOTH))


def columns(pairs, model, features=BOTH, **settings):
    settings = FeatureSettings(model=model, **settings)
    return gpsearch.compute_features(pairs, features=features, settings=settings).values


def rule_with(model, formula="nli_entailment > 0"):
    return replace(gpsearch.load_rule(formula), settings=FeatureSettings(model=model).to_json())


def plain_log_odds(folder, pairs, outputs):
    """By transformers alone, one pair at a time."""
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(folder)
    network = AutoModelForSequenceClassification.from_pretrained(folder)
    logits = [network(**tokenizer(*pair, return_tensors="pt")).logits[0] for pair in pairs]
    return np.array([row.double().softmax(0).logit()[outputs].tolist() for row in logits])


def test_without_the_extra_only_a_formula_that_uses_the_model_asks_for_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    assert gpsearch.predict(rule_with(ON_THE_HUB, "rel_h > 0.9"), PAIRS[:1]).labels.tolist() == ["entailment"]
    for use in (
        lambda: FeatureSettings(model=SUGGESTED),
        lambda: gpsearch.predict(rule_with(ON_THE_HUB), PAIRS),
    ):
        with pytest.raises(InputError, match=r"pip install 'gpsearch\[models\]'"):
            use()


def test_the_main_job_imports_no_neural_library():
    code = "import sys, gpsearch; gpsearch.compute_features([('A dog', 'A cat')]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"torch", "transformers", "huggingface_hub"} & set(modules)


@pytest.mark.parametrize(
    ("kind", "labels", "outputs"),
    [
        ("bert", ("CONTRADICTION", "NEUTRAL", "ENTAILMENT"), [2, 0]),
        ("bert", ("entailment", "not_entailment"), [0]),
        ("deberta-v2", ("contradiction", "entailment", "neutral"), [1, 0]),
    ],
)
def test_batched_columns_are_what_transformers_gives_pair_by_pair(save_model, kind, labels, outputs):
    folder = save_model(kind, labels)
    table = gpsearch.compute_features(PAIRS, features="plain", settings=FeatureSettings(model=folder))
    assert [name for name in table.names if name.startswith("nli_")] == BOTH[: len(outputs)]
    expected = plain_log_odds(folder, PAIRS, outputs)
    assert expected.std(axis=0).min() > 0.05
    assert table.values[:, -len(outputs) :] == pytest.approx(expected, abs=1e-4)


def test_a_hypothesis_is_as_weak_as_its_weakest_sentence(model):
    first, second, both = columns(
        [("It is old.", h) for h in ("Ada ran.", "Bo sat.", "Ada ran. Bo sat.")], model
    )
    assert (first != second).all()
    assert both.tolist() == [min(first[0], second[0]), max(first[1], second[1])]


def test_a_long_text_supports_in_any_window_and_contradicts_in_the_closest(model):
    pair = " ".join(f"Room {number} is dark." for number in range(20)), "Room 19 is lit."
    [readings] = readings_of(*pair, lambda text: len(text.replace(" ", "")), 61)
    windows = plain_log_odds(model, [reading[:2] for reading in readings], [1, 0])
    assert "Room 19" in readings[-1].passage and (windows[-1] < windows.max(axis=0)).all()
    assert columns([pair], model)[0] == pytest.approx([windows[:, 0].max(), windows[-1, 1]], abs=1e-4)


def test_a_separator_typed_in_a_text_is_only_text(model):
    from gpsearch.features.nli.classifier import load_classifier

    assert load_classifier(Model.at(model), "float32").count("[SEP]") == len("[SEP]")


def test_precision_is_recorded_and_has_its_own_cached_values(model):
    exact, rough = (columns(PAIRS, model, model_precision=it) for it in ("float32", "bfloat16"))
    assert 0 < abs(exact - rough).max() < 0.5
    settings = FeatureSettings(model=model, model_precision="bfloat16")
    assert FeatureSettings.from_json(json.loads(json.dumps(settings.to_json()))) == settings
    with pytest.raises(InputError, match="model_precision is bfloat16"):
        gpsearch.predict(rule_with(model), gpsearch.compute_features(PAIRS, features=BOTH, settings=settings))


def test_an_interrupted_job_computes_only_what_is_left(model, monkeypatch):
    from gpsearch.features.nli import classifier

    read, compute = [], classifier.log_odds

    def interrupted_once(*arguments):
        if len(read) == 4 and not read.append(None):
            raise KeyboardInterrupt
        read.extend(arguments[-1])
        return compute(*arguments)

    monkeypatch.setattr("gpsearch.features.nli.columns.TASK_TOKENS", 1)
    monkeypatch.setattr(classifier, "log_odds", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        columns(PAIRS, model)
    assert columns(PAIRS, model) == pytest.approx(plain_log_odds(model, PAIRS, [1, 0]), abs=1e-4)
    assert len(read) == len(PAIRS) + 1


def test_two_models_share_no_cached_value(model, save_model):
    assert (columns(PAIRS, model) != columns(PAIRS, save_model(seed=1))).all()


def test_a_damaged_cache_costs_one_warning(model, cache_folder, caplog):
    expected = columns(PAIRS, model)
    [file] = cache_folder.iterdir()
    file.write_bytes(b"no database" * 100)
    assert np.array_equal(columns(PAIRS, model), expected)
    [warning] = caplog.messages
    assert str(file) in warning


def test_a_cluster_gives_the_same_columns(model):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(n_workers=1, processes=False, dashboard_address=None) as cluster:
        settings, address = FeatureSettings(model=model), cluster.scheduler_address
        table = gpsearch.compute_features(PAIRS, features=BOTH, settings=settings, scheduler=address)
        assert cluster.workers[0].state.executed_count
    assert table.values == pytest.approx(plain_log_odds(model, PAIRS, [1, 0]), abs=1e-4)


def test_an_evolved_rule_loads_its_model_itself(model, tmp_path):
    pairs = [
        (f"Room {number} is {'very ' * (number % 5)}dark.", f"Room {number * 7} is lit.")
        for number in range(40)
    ]
    odds = plain_log_odds(model, pairs, [1])[:, 0]
    labels = np.where(odds > np.median(odds), "entailment", "not_entailment").tolist()
    data, run = tmp_path / "pairs.tsv", tmp_path / "run"
    rows = [
        ("text", "hypothesis", "label"),
        *((*pair, label) for pair, label in zip(pairs, labels, strict=True)),
    ]
    data.write_text("\n".join(map("\t".join, rows)))
    options = ["--model", str(model), "--features", "nli_entailment", "--generations", "5", "--jobs", "1"]
    assert not main(["evolve", str(data), "-o", str(run), *options])
    assert np.mean(gpsearch.predict(run, pairs).labels == labels) > 0.9
    explained = gpsearch.explain(run, *pairs[0])
    assert explained.values["nli_entailment"] == pytest.approx(odds[0], abs=1e-4)
    assert "log-odds" in repr(explained)


def test_a_pipeline_gets_the_models_columns(model):
    transformer = gpsearch.PairFeatures(settings=FeatureSettings(model=model))
    assert transformer.get_feature_names_out()[-2:].tolist() == BOTH
    assert np.array_equal(transformer.fit_transform(PAIRS)[:, -2:], columns(PAIRS, model))


def test_a_moved_model_is_found_by_content_and_a_changed_one_refused(model, save_model, tmp_path):
    first = shutil.copytree(model, tmp_path / "first")
    rule = rule_with(first)
    moved = first.rename(tmp_path / "moved")
    with pytest.raises(InputError, match="no longer there"):
        gpsearch.predict(rule, PAIRS)
    found = gpsearch.predict(rule, PAIRS, settings=FeatureSettings(model=moved))
    assert found.margins.tolist() == columns(PAIRS, model)[:, 0].tolist()
    shutil.copytree(save_model(seed=1), first)
    with pytest.raises(InputError, match="has changed"):
        gpsearch.predict(rule, PAIRS)


def test_a_table_without_the_models_columns_cannot_get_them(model):
    table = gpsearch.compute_features(PAIRS, features="paper")
    assert len(gpsearch.predict(rule_with(model, "rel_h > 0.5"), table).labels) == len(PAIRS)
    with pytest.raises(InputError, match="`model` needs the pairs"):
        gpsearch.evolve(table, settings=FeatureSettings(model=model))


def test_with_no_network_and_no_copy_the_error_says_what_to_do(model, monkeypatch):
    def offline(*_, **__):
        raise OSError("no network")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    with pytest.raises(InputError, match=r"hf download someone/nli --revision 0{40} --local-dir"):
        gpsearch.predict(rule_with(ON_THE_HUB), PAIRS)


def _with_own_code(folder):
    config = json.loads((folder / "config.json").read_text()) | {"auto_map": {"AutoConfig": "own.Config"}}
    (folder / "config.json").write_text(json.dumps(config))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda it: (it / "model.safetensors").rename(it / "pytorch_model.bin"), "no model.safetensors"),
        (lambda it: (it / "model.safetensors").write_bytes(b"half a file"), "cannot be loaded"),
        (lambda it: (it / "tokenizer.json").unlink(), "no tokenizer"),
        (lambda it: (it / "config.json").unlink(), "no readable config.json"),
        (_with_own_code, "never runs"),
        (shutil.rmtree, "is not a folder"),
    ],
)
def test_an_unfit_folder_is_refused(model, tmp_path, spoil, message):
    folder = shutil.copytree(model, tmp_path / "copy")
    spoil(folder)
    with pytest.raises(InputError, match=message):
        columns(PAIRS, folder)


@pytest.mark.parametrize("labels", [("LABEL_0", "LABEL_1"), ("negative", "positive"), ("entailment",)])
def test_a_model_whose_labels_do_not_say_is_refused(save_model, labels):
    with pytest.raises(InputError, match="do not say which output is entailment"):
        FeatureSettings(model=save_model(labels=labels))


def test_a_model_without_a_trained_classifier_is_refused(save_model):
    from transformers import AutoModel

    with pytest.raises(InputError, match="not a trained classifier"):
        columns(PAIRS, save_model(head=AutoModel))


@pytest.mark.skipif(
    not os.environ.get("GPSEARCH_TEST_HUB"), reason="downloads 290 MB: set GPSEARCH_TEST_HUB=1"
)
def test_the_suggested_model_reads_roles_negation_and_the_end_of_a_long_text():
    text = "Chile beat Norway in the final."
    filler = " ".join(f"Stall {number} sold apples until the rain came." for number in range(70))
    pairs = [(text, "Chile won the final."), (text, "Chile did not win."), (text, "Norway won the final.")]
    settings = FeatureSettings(model=SUGGESTED)
    assert len(settings.to_json()["model"]["revision"]) == 40
    values = columns([*pairs, (f"{filler} {text}", pairs[0][1]), (filler, pairs[0][1])], settings.model)
    assert (values[:, 0] > 0).tolist() == [True, False, False, True, False]
    assert values[:3] == pytest.approx(plain_log_odds(SUGGESTED, pairs, [1, 0]), abs=1e-4)
