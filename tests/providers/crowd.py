"""One process of a crowd: `python -m tests.providers.crowd DATABASE CALLS`.

It says "ready", waits for a line, makes its calls at once and prints how many were answered.
"""

import asyncio
import sys

import django
from django.conf import settings


async def main(model, calls):
    from providers import chat
    from providers.errors import HeldBack

    async def call():
        messages = [{"role": "user", "content": "Hello?"}]
        try:
            return bool(
                await chat.complete(model, messages, owner="t", purpose="t", max_tokens=100)
            )
        except HeldBack:
            return False

    print(sum(await asyncio.gather(*(call() for _ in range(calls)))))


if __name__ == "__main__":
    settings.DATABASES["default"]["NAME"] = sys.argv[1]
    django.setup()
    from providers.models import LanguageModel

    only_model = LanguageModel.objects.select_related("endpoint").get()
    print("ready", flush=True)
    input()
    asyncio.run(main(only_model, int(sys.argv[2])))
