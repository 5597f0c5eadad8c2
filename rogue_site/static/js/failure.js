/** Why a seat made no move of its own, from a turn's `fallback`. */
export function fallbackNote(cause) {
  if (cause === "timeout") return gettext("Time ran out.");
  if (cause === "refusal" || cause === "filtered") return gettext("The model refused.");
  if (cause === "length") return gettext("The model’s reply was cut short.");
  if (cause === "bad_reply" || cause === "empty") return gettext("The model’s reply could not be read.");
  return gettext("The model could not be reached.");
}
