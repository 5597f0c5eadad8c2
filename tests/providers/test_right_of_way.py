import asyncio

import pytest

from providers import right_of_way


async def test_a_reply_waits_until_every_new_question_is_on_its_way():
    with right_of_way.taken():
        with right_of_way.taken():
            giving = asyncio.create_task(right_of_way.give(60))
        done, _ = await asyncio.wait([giving], timeout=3 * right_of_way.LOOK_SECONDS)
        assert not done

    await asyncio.wait_for(giving, 10)


async def test_it_does_not_wait_for_ever():
    with right_of_way.taken():
        await asyncio.wait_for(right_of_way.give(0.1), 10)


async def test_a_question_that_fails_gives_the_way_back():
    with pytest.raises(LookupError), right_of_way.taken():
        raise LookupError

    await asyncio.wait_for(right_of_way.give(60), 10)
