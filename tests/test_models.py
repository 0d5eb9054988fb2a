import numpy as np
import pytest

from ibid.errors import ModelError
from ibid.models.loading import Models
from ibid.models.profiles import COMPACT_RERANKER, GRANITE_EMBEDDER, Model, Profile, is_defined_as, profile_named
from ibid.settings import Settings, load_settings
from tests.endpoint import bag_of_words, model_endpoint
from tests.support import InProcess

TEXTS = ["Net sales rose by six percent.", "公司营业收入同比增长百分之六。", "Two foundries supply the castings."]


@pytest.fixture
def endpoint():
    with model_endpoint() as server:
        yield server


def test_int8_agrees_with_sentence_transformers_and_does_not_depend_on_its_batch(sample_base):
    models = sample_base.parts.models
    small, full = (models.embedder(GRANITE_EMBEDDER.model_copy(update={"int8": int8})) for int8 in (True, False))
    assert (small.embed(TEXTS) * full.embed(TEXTS)).sum(axis=1).min() > 0.98
    assert np.array_equal(small.embed(TEXTS)[1], small.embed(TEXTS[1:2])[0]) and small.count(TEXTS) == full.count(TEXTS)
    scores = [
        models.reranker(COMPACT_RERANKER.model_copy(update={"int8": int8})).score("How much did sales grow?", TEXTS)
        for int8 in (True, False)
    ]
    assert scores[0] == pytest.approx(scores[1], abs=0.12) and scores[0][0] > scores[0][2]


def test_the_embedder_refuses_what_it_would_cut(sample_base):
    with pytest.raises(ModelError, match="reads 512"):
        sample_base.parts.models.embedder(GRANITE_EMBEDDER).embed(["word " * 600])


def test_an_endpoint_gets_batches_and_its_key_and_is_retried(endpoint):
    endpoint.script += [429, 503]
    embedder = Models(Settings(embedder_key="key")).embedder(
        Model(model="m", url=f"{endpoint.url}/v1", query_prefix="q: ")
    )
    vectors = embedder.embed([f"word{n}" for n in range(70)])
    assert vectors.argmax(axis=1).tolist() == [np.argmax(bag_of_words(f"word{n}")) for n in range(70)]
    embedder.embed(["x"], queries=True)
    assert [len(asked["input"]) for asked, _ in endpoint.seen] == [32, 32, 32, 32, 6, 1]
    assert endpoint.seen[-1] == ({"model": "m", "input": ["q: x"], "encoding_format": "float"}, "Bearer key")


@pytest.mark.parametrize(
    ("script", "said"), [([400], "answers 400"), ([500] * 9, "answers 500"), (["stall"] * 9, "ReadTimeout")]
)
def test_an_endpoint_that_fails_or_stalls_is_an_error(endpoint, script, said):
    endpoint.script += script
    with pytest.raises(ModelError, match=said):
        Models(Settings(endpoint_timeout=0.3)).embedder(Model(model="m", url=f"{endpoint.url}/v1")).embed(["x"])


@pytest.mark.parametrize("dialect", ["cohere", "tei"])
def test_both_rerank_dialects_are_mapped_by_index(endpoint, dialect):
    reranker = Models(Settings()).reranker(Model(model="m", url=f"{endpoint.url}/rerank", dialect=dialect))
    assert reranker.score("seal", ["casing"] * 35 + ["a seal"]) == [0] * 35 + [1]


def test_another_profile_is_a_new_release_with_2560_dimensions_under_hnsw(base, write, endpoint, monkeypatch):
    monkeypatch.setattr("ibid.store.vectors.INDEXED_FROM", 2)
    base.add([write("a.txt", "The seal is rubber."), write("b.txt", "The casing is blue.")])
    (base.folder / "ibid.toml").write_text(
        f'[profiles.wide]\nembedder = {{ model = "wide", url = "{endpoint.url}/v1" }}'
    )
    base.settings = load_settings(base.folder)
    endpoint.script += [400]
    with pytest.raises(ModelError):
        base.build("wide")
    assert base.search("seal").release == "r1"
    assert base.build("wide").release == "r2" and base.diff("r1", "r2").settings == ["profile"]
    monkeypatch.setattr("ibid.search.view.MAX_EXACT", 0)
    hit = base.search("rubber seal", explain=True).hits[0]
    assert (hit.document.name, hit.explain.dense, hit.explain.reranker) == ("a.txt", 1, None)
    calls = len(endpoint.seen)
    assert base.search("seal", release="r1").hits and len(endpoint.seen) == calls
    vectors = base.readers.at("r2").view.vectors
    with base.parts.database.connection() as connection:
        indexes = connection.execute("SELECT indexdef FROM pg_indexes WHERE tablename = %s", [vectors.name]).fetchall()
    assert any("hnsw" in definition for (definition,) in indexes) and vectors.dimensions == 2560


def test_a_changed_profile_is_noticed_by_its_content_and_not_by_its_name(open_base, write, endpoint):
    def configure(name, model, more=""):
        embedder = f'embedder = {{ model = "{model}", url = "{endpoint.url}/v1" }}'
        (base.folder / "ibid.toml").write_text(f'profile = "{name}"\n[profiles.{name}]\n{embedder}\n{more}')
        base.settings = load_settings(base.folder)

    base = open_base("base", workers=InProcess)
    configure("own", "first")
    base.add(write("a.txt", "The seal is rubber."))
    configure("renamed", "first")
    assert base.status().notes == []
    configure("own", "first", "weights = { embedder = 2 }")
    assert "The profile own has changed" in base.status().notes[0]
    assert base.build().embedded == 0
    configure("own", "second", "weights = { embedder = 2 }")
    assert "The profile own has changed" in base.status().notes[0]
    assert base.build().embedded == 1
    assert base.status().notes == []


def test_a_model_without_a_revision_is_unchanged_by_the_one_it_was_pinned_to():
    settings = Settings(profiles={"own": {"embedder": "some/model"}})
    used = Profile(name="own", embedder=Model(model="some/model", revision="abc"))
    assert is_defined_as("own", settings, used)
    assert not is_defined_as("own", settings, used.but(reranker=COMPACT_RERANKER))


@pytest.fixture(scope="module")
def tiny_qwen(tmp_path_factory):
    """Qwen3's architecture with random weights."""
    import torch
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Pooling, Transformer
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import PreTrainedTokenizerFast, Qwen3Config, Qwen3ForCausalLM

    words = ["<pad>", "<unk>", "yes", "no", "Instruct", "Query", "seal", "rubber", "casing", "blue"]
    inner = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, "<unk>"))
    inner.pre_tokenizer = pre_tokenizers.Whitespace()
    torch.manual_seed(0)
    config = Qwen3Config(
        vocab_size=10,
        hidden_size=32,
        intermediate_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        num_key_value_heads=1,
        head_dim=16,
        initializer_range=0.5,
    )
    folder = tmp_path_factory.mktemp("qwen")
    Qwen3ForCausalLM(config).save_pretrained(folder / "Qwen3-Reranker")
    PreTrainedTokenizerFast(tokenizer_object=inner, pad_token="<pad>", padding_side="left").save_pretrained(
        folder / "Qwen3-Reranker"
    )
    SentenceTransformer(modules=[Transformer(str(folder / "Qwen3-Reranker")), Pooling(32, "lasttoken")]).save(
        str(folder / "Qwen3-Embedding")
    )
    settings = Settings(
        profiles={"own": {"embedder": str(folder / "Qwen3-Embedding"), "reranker": str(folder / "Qwen3-Reranker")}}
    )
    return Models(settings), profile_named("own", settings)


def test_a_qwen3_query_has_its_instruction_and_padding_changes_nothing(tiny_qwen):
    models, profile = tiny_qwen
    embedder, prefix = models.embedder(profile.embedder), profile.embedder.query_prefix
    assert prefix.startswith("Instruct: ") and prefix.endswith("\nQuery:")
    assert embedder.embed(["seal"], queries=True) == pytest.approx(embedder.embed([prefix + "seal"]), abs=1e-5)
    assert embedder.embed(["seal", "blue rubber casing"])[0] == pytest.approx(embedder.embed(["seal"])[0], abs=1e-5)
    assert embedder.embed(["seal"], queries=True) != pytest.approx(embedder.embed(["seal"]), abs=1e-3)


def test_a_qwen3_reranker_scores_by_yes_against_no(tiny_qwen):
    models, profile = tiny_qwen
    reranker = models.reranker(profile.reranker)
    scores = reranker.score("seal", ["rubber", "blue casing " * 9])
    assert type(reranker).__name__ == "JudgingReranker" and 0 < min(scores) < max(scores) < 1
    assert scores[0] == pytest.approx(reranker.score("seal", ["rubber"])[0], abs=1e-4)


def test_a_model_that_has_changed_or_is_missing_is_an_error(tiny_qwen, tmp_path):
    _, profile = tiny_qwen
    with pytest.raises(ModelError, match="have changed"):
        Models(Settings()).embedder(profile.embedder.model_copy(update={"revision": "another"}))
    with pytest.raises(ModelError, match="cannot be loaded"):
        Models(Settings()).embedder(Model(model=str(tmp_path / "gone"), revision="x"))
