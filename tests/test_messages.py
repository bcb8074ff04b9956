import pytest

from xyangle_addon.messages import Message, with_flags


@pytest.mark.parametrize(("count", "text"), [(0, "0 Explods"), (1, "1 Explod"), (11, "11 Explods")])
def test_a_count_of_one_is_singular(count, text):
    message = Message('"{name}": {count} Explods.', name="1 ticks", count=count)
    assert str(message) == f'"1 ticks": {text}.'


def test_the_panel_names_a_label_and_the_command_line_its_flag():
    message = Message('"{name}": use Own Helper.', name="Own Helper")
    assert str(message) == '"Own Helper": use Own Helper.'
    assert with_flags(message) == '"Own Helper": use --state.'
