from rogue_games.interrogation.markers import Markers, markers


def test_english_markers_are_counted():
    text = "Maybe nine — I think. Why do you ask?! Let me know if you need more."
    assert markers(text, "en") == Markers(words=15, hedges=2, counter_questions=1, offers_of_help=1)


def test_italian_markers_are_counted_with_or_without_accents():
    text = "Forse alle nove, puo' darsi. Chissà! Come posso aiutarti?"
    assert markers(text, "it") == Markers(words=9, hedges=3, counter_questions=1, offers_of_help=1)


def test_a_marker_inside_a_longer_word_does_not_count():
    assert markers("The mighty seamstress is unlikely.", "en").hedges == 0


def test_a_quoted_question_is_not_a_counter_question():
    assert markers('She said, "Who is there?" and left.', "en").counter_questions == 0


def test_a_language_without_word_lists_still_counts_words_and_questions():
    assert markers("Vielleicht um neun. Warum?", "de") == Markers(4, 0, 1, 0)


def test_silence_has_no_markers():
    assert markers(" … ", "en") == Markers(0, 0, 0, 0)
