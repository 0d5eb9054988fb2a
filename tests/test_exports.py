import pytest
import torch
from transformers import AutoConfig, AutoModel

from ibid.errors import ModelError
from ibid.models import quantised
from ibid.models.lean_layers import make_lean
from ibid.models.profiles import Model


@pytest.mark.parametrize("kind", ["bert", "roberta", "xlm-roberta"])
@pytest.mark.parametrize(("first_token_only", "kept"), [(False, 9), (True, 1)])
def test_lean_layers_give_what_the_models_own_give(kind, first_token_only, kept):
    torch.manual_seed(0)
    sizes = {"vocab_size": 50, "hidden_size": 16, "intermediate_size": 24, "num_hidden_layers": 2}
    model = AutoModel.from_config(AutoConfig.for_model(kind, num_attention_heads=4, **sizes)).eval()
    for weights in model.parameters():
        torch.nn.init.normal_(weights, std=0.5)
    ids = torch.randint(3, 50, (1, 9))
    with torch.no_grad():
        expected = model(ids).last_hidden_state[:, :kept]
        make_lean(model, first_token_only=first_token_only)
        torch.testing.assert_close(model(ids).last_hidden_state, expected, atol=1e-4, rtol=1e-4)


def test_an_earlier_export_serves_where_the_weights_cannot_be_had(tmp_path, monkeypatch):
    monkeypatch.setattr(quantised.sys, "executable", "false")
    model = Model(model="gone/model", int8=True)
    with pytest.raises(ModelError):
        quantised.exported(model, "embedder", tmp_path)
    (earlier := tmp_path / quantised.export_name(model, 1)).mkdir()
    (earlier / "model.onnx").write_text("earlier")
    assert (quantised.exported(model, "embedder", tmp_path) / "model.onnx").read_text() == "earlier"
