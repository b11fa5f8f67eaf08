"""A chat model on this machine: a tiny one, which is trained here to reply in set ways."""

import pytest
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

from chat_server import SETTINGS, story
from ensue.errors import EnsueError
from ensue.models.scorer import Assets
from ensue.models.scorers.prompt import PromptScorer
from toys import record_of

pytestmark = pytest.mark.usefixtures("one_thread")

# The model sees only the system message, which names its habit, and how often it has been asked.
TEMPLATE = "{{ messages[0].content }} {{ 'again' if messages | length > 2 else 'first' }}"
TEMPLATE += "{{ ' <think>' if messages[0].content == 'opened' else '' }}"
REPLIES = {
    "plain first": "B",
    "article first": "A story ends . The answer is B",
    "marks first": "◁think▷ It is A ◁/think▷ B",
    "opened first <think>": "A . No </think> B",
    "refusing first": "I cannot help",
    "foreign first": "Siwezi kusaidia",
    "foreign again": "REFUSED",
    "vague first": "A or B",
    "vague again": "B or A",
    "musing first": "A or B",
    "musing again": "◁think▷ It is A ◁/think▷ B or A",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory, one_thread):
    texts = [f"{prompt} {reply} <eos>" for prompt, reply in REPLIES.items()]
    words = ["<unk>", *sorted({word for text in texts for word in text.split()})]
    backend = Tokenizer(models.WordLevel({word: at for at, word in enumerate(words)}, "<unk>"))
    backend.pre_tokenizer, backend.decoder = (
        pre_tokenizers.WhitespaceSplit(),
        decoders.WordPiece(cleanup=False),
    )
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=backend, unk_token="<unk>", eos_token="<eos>", pad_token="<eos>"
    )
    tokenizer.add_tokens(["<think>", "</think>"])
    tokenizer.chat_template = TEMPLATE
    sizes = {"n_embd": 32, "n_layer": 1, "n_head": 4, "n_positions": 32, "vocab_size": len(words)}
    ends = {"bos_token_id": None, "eos_token_id": tokenizer.eos_token_id}
    torch.manual_seed(0)
    network = transformers.GPT2LMHeadModel(transformers.GPT2Config(**sizes, **ends)).eval()
    ids = tokenizer(texts, padding=True, return_tensors="pt")["input_ids"]
    optimizer = torch.optim.Adam(network.parameters(), 0.01)
    for _ in range(150):
        optimizer.zero_grad()
        network(ids, labels=ids).loss.backward()
        optimizer.step()
    saved = tmp_path_factory.mktemp("chat")
    network.save_pretrained(saved)
    tokenizer.save_pretrained(saved)
    return saved


def answer(folder, habit, **changes):
    settings = {name: value for name, value in SETTINGS.items() if name != "model"}
    settings |= {"checkpoint": "toy", "precision": "fp32", "system": habit, **changes}
    scorer = PromptScorer(settings, Assets(checkpoint=[record_of(folder)]))
    return scorer.predictions_for([story(0)])[0].rotations[0]


@pytest.mark.parametrize("habit", ["plain", "article", "marks", "opened", "vague", "musing"])
def test_the_letter_that_the_model_means_is_read_with_its_probability(folder, habit):
    assert 0.9 < answer(folder, habit)[1] < 1


@pytest.mark.parametrize("habit", ["refusing", "foreign"])
def test_a_refusal_is_not_turned_into_a_guess(folder, habit):
    assert answer(folder, habit) == "refused"


@pytest.mark.parametrize("habit", ["marks", "opened"])
def test_a_constrained_model_may_still_reason_first(folder, habit):
    assert answer(folder, habit, constrain="always")[1] > 0.9


def test_without_constraints_a_second_unclear_reply_is_unreadable(folder):
    assert answer(folder, "vague", constrain="never") == "unreadable"


def test_logits_that_are_not_numbers_stop_the_job(folder, tmp_path):
    network = transformers.AutoModelForCausalLM.from_pretrained(folder)
    network.transformer.ln_f.bias.data[0] = torch.nan
    network.save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(folder).save_pretrained(tmp_path)
    with pytest.raises(EnsueError, match="not a number"):
        answer(tmp_path, "plain")
