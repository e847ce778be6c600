import pytest
from hypothesis import given
from hypothesis import strategies as st

from hireling.errors import UsageError
from hireling.models import Message, Prompts

SHOTS = """--- system
Read orders.
{% for order, goal in shots %}
--- user
{{ order }}
--- assistant
{{ goal | json }}
{% endfor %}
--- user
{{ order }}
"""


def overriding(folder, text, name="retry"):
    (folder / f"{name}.md").write_bytes(text.encode())
    return Prompts(folder)


@pytest.mark.parametrize("text", [SHOTS, "\ufeff" + SHOTS.replace("\n", "\r\n")])
def test_a_template_splits_into_turns_of_which_the_last_varies(tmp_path, text):
    assert overriding(tmp_path, text).messages("retry", shots=[("斧", {"item": "斧", "n": 1})], order="Dig") == [
        Message("system", "Read orders.", stable=True),
        Message("user", "斧", stable=True),
        Message("assistant", '{"item":"斧","n":1}', stable=True),
        Message("user", "Dig"),
    ]


@given(st.lists(st.sampled_from(["\n", "--- system", "--- user\n", "{{ 7 * 7 }}", "{% x %}", "<b>&"])).map("".join))
def test_a_value_stays_text(value):
    (message,) = Prompts().messages("retry", fault=value)
    assert value in message.text


def test_the_digest_follows_the_text(tmp_path):
    assert Prompts().digest == Prompts().digest != overriding(tmp_path, "A").digest != overriding(tmp_path, "B").digest


def test_a_faulty_folder_is_refused_at_once(tmp_path):
    with pytest.raises(UsageError, match="no prompts in"):
        Prompts(tmp_path / "absent")
    with pytest.raises(UsageError, match=r"retry.md, line 2"):
        overriding(tmp_path, "Fine\n{% if %}")
    with pytest.raises(UsageError, match="Did you mean 'choose'"):
        overriding(tmp_path, "Fine", name="chose")


@pytest.mark.parametrize(("text", "words"), [("{{ falt }}", "values are: fault"), ("{{ fault.__class__ }}", "unsafe")])
def test_a_template_gets_its_values_and_nothing_else(tmp_path, text, words):
    with pytest.raises(UsageError, match=words):
        overriding(tmp_path, text).render("retry", fault="x")
