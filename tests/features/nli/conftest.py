import string

import pytest

LABELS = ("contradiction", "entailment", "neutral")
WINDOW = 64


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("GPSEARCH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def save_model(tmp_path_factory):
    """Saves a tiny classifier with seeded random weights, whose tokens are characters."""
    torch, transformers = map(pytest.importorskip, ("torch", "transformers"))
    from tokenizers import Tokenizer, models, pre_tokenizers, processors

    symbols = ["[PAD]", "[CLS]", "[SEP]", "[UNK]", *string.printable]
    core = Tokenizer(models.BPE({symbol: id for id, symbol in enumerate(symbols)}, [], unk_token="[UNK]"))
    core.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    core.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=core, pad_token="[PAD]", sep_token="[SEP]", model_max_length=WINDOW
    )
    kinds = {
        "bert": {},
        "deberta-v2": {
            "relative_attention": True,
            "share_att_key": True,
            "pos_att_type": ["p2c", "c2p"],
            "position_buckets": 32,
            "position_biased_input": False,
            "norm_rel_ebd": "layer_norm",
            "pooler_hidden_size": 16,
        },
    }

    def save(kind="bert", labels=LABELS, seed=0, head=transformers.AutoModelForSequenceClassification):
        config = transformers.AutoConfig.for_model(
            kind,
            vocab_size=len(symbols),
            hidden_size=16,
            intermediate_size=16,
            num_hidden_layers=2,
            num_attention_heads=2,
            max_position_embeddings=WINDOW,
            initializer_range=0.4,
            id2label=dict(enumerate(labels)),
            **kinds[kind],
        )
        folder = tmp_path_factory.mktemp("model")
        torch.manual_seed(seed)
        head.from_config(config).save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        return folder

    return save


@pytest.fixture(scope="session")
def model(save_model):
    return save_model()
