"""Shows our texts in the language that Blender is set to."""

import bpy

from ...japanese import all_texts
from ...messages import Message
from .registry import Registry

# Blender looks up the labels of operators in a context of their own.
CONTEXTS = ("*", "Operator")


def translated(message: Message) -> str:
    """Translates for a label or a button. Pass the result on with `translate=False`."""
    return message.render(bpy.app.translations.pgettext_iface)


def translated_report(message: Message) -> str:
    return message.render(bpy.app.translations.pgettext_rpt)


def register(registry: Registry) -> None:
    japanese = {
        (context, english): text for english, text in all_texts().items() for context in CONTEXTS
    }
    bpy.app.translations.register(__name__, {"ja_JP": japanese})
    registry.callback(bpy.app.translations.unregister, __name__)
