from django.urls import path

from booth import code_pages, dictation, kiosk_pages, score_pages

urlpatterns = [
    path("booth/", kiosk_pages.attract, name="kiosk"),
    path("booth/begin/", kiosk_pages.begin, name="kiosk-begin"),
    path("booth/welcome/", kiosk_pages.welcome, name="kiosk-welcome"),
    path("booth/busy/", kiosk_pages.busy, name="kiosk-busy"),
    path("booth/reset/", kiosk_pages.reset, name="kiosk-reset"),
    path("booth/pair/", code_pages.pair, name="kiosk-pair"),
    path("booth/withdraw/", code_pages.withdraw, name="kiosk-withdraw"),
    path("booth/score/", score_pages.projector, name="projector"),
    path("booth/score/boards/", score_pages.boards, name="projector-boards"),
    path("games/<uuid:session_id>/dictation/", dictation.offer, name="dictation"),
    path("games/<uuid:session_id>/dictation/audio/", dictation.hear, name="dictation-audio"),
]
