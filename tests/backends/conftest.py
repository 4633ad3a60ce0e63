import pytest


@pytest.fixture(params=["float32", "int8_float32"])
def either_arithmetic(request, monkeypatch):
    """A converted model runs as shipped, and with its int8 weights in float32 products.

    With AVX2 but no VNNI, int8 products saturate where two neighbouring weights are near their row's largest.
    That is rare in a trained model, and common in a tiny random one.
    """
    cpu = pytest.importorskip("torch").cpu
    if request.param != "float32" and cpu._is_avx2_supported() and not cpu._is_vnni_supported():
        pytest.skip("this processor's int8 products saturate on random weights")
    monkeypatch.setattr("reparley.backends.runtime.COMPUTE_TYPE", request.param)
