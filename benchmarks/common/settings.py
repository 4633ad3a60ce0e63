"""The settings that methods are measured with, where those are not their defaults."""

SEQ2SEQ = "google/flan-t5-base"


def settings_of(method: str, seq2seq: str = SEQ2SEQ, endpoint: str = "", chat_model: str = "") -> dict[str, object]:
    if method == "llm":
        return {"endpoint": endpoint, "model": chat_model, "cache": False}
    return {"model": seq2seq} if method in ("back-translate", "paraphrase") else {}
