from django.apps import AppConfig


class MlassistConfig(AppConfig):
    name = "mlassist"

    def ready(self) -> None:
        from corpus.events import chats_moved
        from mlassist.services.suggestions import on_chats_moved

        chats_moved.connect(on_chats_moved)
