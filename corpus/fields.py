from typing import TYPE_CHECKING, Any

import msgspec
from django.db import models

from enref.conversation import Conversation

if TYPE_CHECKING:
    _Field = models.Field[Conversation, Conversation]
else:
    _Field = models.Field

_decode = msgspec.json.Decoder(Conversation).decode


class ConversationField(_Field):
    """A whole `Conversation`, stored as one line of the JSON Lines format.

    A text column, since PostgreSQL's jsonb reorders keys and no query looks inside.
    """

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, *_: object) -> Conversation | None:
        return None if value is None else _decode(value)

    def to_python(self, value: Any) -> Any:
        return _decode(value) if isinstance(value, str) else value

    def get_prep_value(self, value: object) -> str | None:
        return None if value is None else msgspec.json.encode(value).decode()

    def value_to_string(self, obj: models.Model) -> str:
        return self.get_prep_value(self.value_from_object(obj)) or ""
