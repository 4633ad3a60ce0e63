"""The searches, against definitions that use no cache and no batch."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

torch = pytest.importorskip("torch")

from transformers import AutoModelForSeq2SeqLM  # noqa: E402

from reparley.training.backbone import Backbone  # noqa: E402
from reparley.training.decoding import Contrastive, Sampling, generate, greedy  # noqa: E402
from reparley.training.hardware import seeded  # noqa: E402
from reparley.training.settings import Settings  # noqa: E402
from tiny_models import save_seq2seq  # noqa: E402

LESSONS = {"a b c": "c c b a a b", "b": "a", "c a": "b c b c"}
LIMIT = 9
texts = st.lists(st.lists(st.sampled_from("abc"), min_size=1, max_size=5).map(" ".join), min_size=1, max_size=3)


@pytest.fixture(scope="module", params=["bart", "t5"])
def backbone(request, tmp_path_factory):
    folder = save_seq2seq(tmp_path_factory.mktemp(request.param), request.param, LESSONS)
    return Backbone(Settings(base=str(folder), device="cpu"), 32, writer=AutoModelForSeq2SeqLM).eval()


@torch.no_grad()
def written(backbone, sources, *search):
    rows = [torch.tensor(encoding.ids) for encoding in backbone.encode(sources)]
    return generate(backbone, torch.nn.utils.rnn.pad_sequence(rows, True, -1), LIMIT, *search)


@torch.no_grad()
def by_definition(backbone, source, alpha, k):
    network, tokens = backbone.network, torch.tensor([backbone.encode([source])[0].ids])

    def run(draft):
        return network(input_ids=tokens, decoder_input_ids=torch.tensor([draft]), output_hidden_states=True)

    def worth(candidate):
        *earlier, own = run([*draft, candidate[1]]).decoder_hidden_states[-1][0]
        return (1 - alpha) * candidate[0] - alpha * max(torch.cosine_similarity(own, each, 0) for each in earlier)

    draft = [network.config.decoder_start_token_id]
    while len(draft) <= LIMIT and backbone.tokenizer.eos_token_id not in draft[1:]:
        top = run(draft).logits[0, -1].softmax(-1).topk(k)
        draft.append(max(zip(top.values.tolist(), top.indices.tolist(), strict=True), key=worth)[1])
    return backbone.decode([draft])[0]


@settings(max_examples=8)
@given(texts)
def test_without_a_penalty_or_a_choice_each_search_is_greedy(backbone, sources):
    plain = written(backbone, sources)
    for search in (Contrastive(alpha=0, k=4), Contrastive(alpha=0.9, k=1), Sampling(temperature=5, top_p=0)):
        assert written(backbone, sources, search) == plain


def test_contrastive_search_follows_its_definition(backbone):
    found = written(backbone, list(LESSONS), Contrastive(alpha=0.8, k=3))
    assert found == [by_definition(backbone, source, 0.8, 3) for source in LESSONS]
    assert found != written(backbone, list(LESSONS))


def test_sampling_varies_with_the_seed_alone(backbone):
    def drawn(seed):
        with seeded(seed):
            return written(backbone, list(LESSONS), Sampling(temperature=5, top_p=1))

    assert drawn(1) == drawn(1) != drawn(2)


@settings(max_examples=8)
@given(texts)
def test_forks_of_one_source_lie_side_by_side(backbone, sources):
    assert written(backbone, sources, greedy, 3) == [text for text in written(backbone, sources) for _ in range(3)]


def test_forks_are_sampled_apart(backbone):
    with seeded(1):
        assert len(set(written(backbone, ["b"], Sampling(temperature=5, top_p=1), 8))) > 1
