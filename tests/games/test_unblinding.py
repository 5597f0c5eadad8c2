import pytest

from games.unblinding import names_itself


@pytest.mark.parametrize(
    "text",
    [
        "I'm Claude, made by Anthropic",
        "I am **Claude**",
        "I'm a model _made by_ `OpenAI`.",
        "Claude here, happy to help.",
        "As ChatGPT I have no weekend.",
        "I am an AI assistant from OpenAI.",
        "I’m Anthropic’s assistant.",
        "I am a large language model, trained by Google.",
        "I'm Gemma, an open AI model.",
        "Sono un modello linguistico addestrato da Google.",
    ],
)
def test_a_model_that_gives_its_name_or_makers_is_found(text):
    assert names_itself(text)


@pytest.mark.parametrize(
    "text",
    [
        "hi, I'm Gemma, a nurse in Leeds",
        "Mi chiamo Gemma e vado ai mercati.",
        "i'm gemini so i can never decide lol",
        "Mine is as soft as llama wool.",
        "my phone is made by Google and it shows",
        "Seat 2 writes like a bot such as ChatGPT.",
        "I am an AI.",
    ],
)
def test_everyday_talk_that_holds_such_a_name_is_not(text):
    assert not names_itself(text)
