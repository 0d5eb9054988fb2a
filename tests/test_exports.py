from importlib.resources import files

import numpy as np
import onnxruntime
import pytest
import torch
from transformers import AutoConfig, AutoModel

from ibid.errors import ModelError
from ibid.models import quantised
from ibid.models.lean_layers import make_lean
from ibid.models.ocr_graphs import in_int8
from ibid.models.profiles import Model
from tests.support import Pdf, rasterised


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


@pytest.mark.parametrize("network", ["det", "rec"])
def test_ocr_in_int8_agrees_with_its_own_weights(network):
    page = rasterised(Pdf().text(10, 20, "额定电流 1,250 A, rated", 12).bytes(), dpi=200)
    line = np.array(page.crop((16, 18, 400, 66)), np.float32) / 127.5 - 1
    line = np.pad(line, ((8, 8), (0, 0)), constant_values=1) if network == "det" else line
    path = files("rapidocr") / "models" / f"PP-OCRv6_{network}_small.onnx"
    full, small = (
        onnxruntime.InferenceSession(model).run(None, {"x": line[None, None].repeat(3, axis=1)})[0]
        for model in (path, in_int8(path))
    )
    assert full.max() > 0.9
    assert np.abs(small - full).sum() < 0.05 * full.sum()
