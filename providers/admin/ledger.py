from django.utils.html import format_html, format_html_join
from unfold.admin import ModelAdmin
from unfold.decorators import display

from providers import history
from providers.models import ModelCall
from providers.scopes import A_DOLLAR
from rogue_common.read_only import ReadOnly


class ModelCallAdmin(ReadOnly, ModelAdmin):
    """`analysis` registers this, since it knows whose calls a reader may see."""

    list_display = [
        "started_at",
        "model",
        "purpose",
        "result",
        "attempt",
        "tokens",
        "dollars",
        "first_token_ms",
        "duration_ms",
    ]
    list_filter = ["outcome", "model"]
    list_select_related = ["model"]
    search_fields = ["owner__exact", "purpose__exact"]
    search_help_text = "An owner or a purpose"
    show_full_result_count = False
    fieldsets = [
        (
            None,
            {"fields": [("outcome", "finish_reason"), ("owner", "purpose"), "attempt", "error"]},
        ),
        ("Exchange", {"fields": ["conversation", "thoughts", "answer", "repairs"]}),
        (
            "Cost and time",
            {
                "fields": [
                    "model",
                    "base_url",
                    "served_by",
                    "weights",
                    ("prompt_tokens", "cached_tokens", "cache_write_tokens"),
                    ("reply_tokens", "reasoning_tokens"),
                    "tokens_estimated",
                    ("dollars", "started_at"),
                    ("first_token_ms", "duration_ms"),
                ]
            },
        ),
        ("On the wire", {"fields": ["exact_request", "tagged_reply"]}),
    ]

    @display(
        description="outcome",
        ordering="outcome",
        label=dict.fromkeys(ModelCall.OUTCOMES, "danger")
        | {ModelCall.OK: "success", **dict.fromkeys(ModelCall.NO_RESULT, "info")},
    )
    def result(self, call: ModelCall) -> tuple[str, str]:
        return call.outcome, call.get_outcome_display()

    @display(description="tokens in / out")
    def tokens(self, call: ModelCall) -> str | None:
        if call.prompt_tokens is None:
            return None
        return f"{'≈ ' * call.tokens_estimated}{call.prompt_tokens} / {call.reply_tokens}"

    @display(description="cost", ordering="cost")
    def dollars(self, call: ModelCall) -> str:
        if call.cost is None:
            return (
                f"unknown, counted as ${call.counted / A_DOLLAR:.4f}" if call.counted else "unknown"
            )
        return f"${call.cost.normalize():f}"

    @display(description="messages")
    def conversation(self, call: ModelCall) -> str:
        sent = history.messages_of(call)
        rows = ((message["role"], _verbatim(message["content"])) for message in sent)
        return format_html_join("", '<div class="mb-3"><strong>{}</strong>{}</div>', rows)

    @display(description="reasoning")
    def thoughts(self, call: ModelCall) -> str:
        return _verbatim(call.reasoning)

    @display(description="reply")
    def answer(self, call: ModelCall) -> str:
        return _verbatim(call.reply)

    @display(description="exact request")
    def exact_request(self, call: ModelCall) -> str:
        return _verbatim(history.request_of(call))

    @display(description="reply with its tags and tokens")
    def tagged_reply(self, call: ModelCall) -> str:
        return _verbatim(call.raw_reply)


def _verbatim(text: str) -> str:
    style = "white-space: pre-wrap; overflow-wrap: anywhere"
    return format_html('<div style="{}">{}</div>', style, text or "-")
