from games.testing.kit import Kit, Secret
from rogue_games.free_chat.rules import FreeChat, Settings

KIT = Kit(
    FreeChat,
    variants={
        "plain": Settings(messages=12),
        "told": Settings(messages=8, told_human=True, keep_short=True, stop_on_loop=True),
    },
    secrets=[
        Secret(
            "whether the other side was told that one is human",
            Settings(messages=4),
            {"told_human": []},
            {"told_human": ["A"]},
            ("B", "spectator"),
            other_settings=Settings(messages=4, told_human="A"),
        )
    ],
)
