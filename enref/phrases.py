"""The wording of what the checks find, and of what reading decides."""

from enref.facts import Phrase, translatable


class Found(Phrase):
    INVALID_SPAN = translatable("A mark at {start}–{end} does not lie on words. Delete it.")
    EMPTY_ENTITY = translatable("“{words}” is linked to an entity with no name. Name it.")
    UNKNOWN_TYPE = translatable("This study has no type “{type}”. Choose from: {allowed:, }.")
    FORBIDDEN_GROUP = translatable(
        "“{words}” is marked as a group, but the type “{type}” forms none."
    )
    SELF_MEMBER = translatable("The group “{words}” contains itself. Remove that member.")
    REPEATED_MEMBER = translatable("The group “{words}” lists {name} more than once.")
    MEMBERS_WITHOUT_GROUP = translatable(
        "“{words}” has members, so mark it as a group or remove them."
    )
    UNKNOWN_MEMBER = translatable(
        "The group “{words}” contains “{name}”, who is not marked anywhere."
    )
    NESTED_GROUP = translatable(
        "The group “{words}” contains the group “{name}”. "
        "Choose that group's members instead, if you know them."
    )
    SINGLE_MEMBER = translatable("The group “{words}” has only one known member.")
    REPEATED_SPAN = translatable("“{words}” is marked twice. Keep the right mark.")
    OVERLAPPING_SPAN = translatable("“{words}” overlaps another mark.")
    CHANGING_TYPE = translatable(
        "“{words}” is marked as a {now}, but {name} was a {before} before."
    )
    CHANGING_PROPERTY = translatable(
        "“{words}” is marked as {now}, but {name} was {before} before."
    )
    CHANGING_MEMBERS = translatable("The group “{name}” had other members last time.")
    MANY_ENTITIES = translatable("It has {count} entities; the Contrack model holds {most}.")

    MISSING_ATTRIBUTE = translatable("“{words}” needs an answer for “{attribute}”.")
    MISSING_LABEL = translatable("This message needs an answer for “{attribute}”.")
    BAD_ATTRIBUTE = translatable("“{value}” is no answer for “{attribute}”. Choose again.")
    CHANGING_ATTRIBUTE = translatable(
        "“{words}” has another answer for “{attribute}” than an earlier mark of the same one."
    )

    PLURAL_NOT_A_GROUP = translatable(
        "“{words}” usually means several, but is not marked as a group."
    )
    SINGULAR_AS_GROUP = translatable("“{words}” means one person, but is marked as a group.")
    PRONOUN_GENDER = translatable("“{words}” is linked to {name}, who is marked as {gender}.")
    NOT_THE_SPEAKER = translatable(
        "“{words}” usually means the speaker, {speaker}, but is linked to {name}."
    )
    NOT_THE_LISTENER = translatable(
        "“{words}” usually means the listener, but is linked to the speaker, {speaker}."
    )
    UNMARKED_PRONOUN = translatable(
        "“{words}” is not marked. Mark it if it means a person or a group."
    )

    WORDLESS_MARK = translatable("“{words}” is marked, but it is not a word.")
    UNLIKELY_WORD = translatable("“{words}” is marked. Does it really need a mark?")
    TWIN_GROUP = translatable(
        "“{words}” has the same members as “{other}”. If it is that group, choose it from the list."
    )
    COVERING_MARK = translatable("“{words}” overlaps the mark on “{inner}”. Are both meant?")

    WORDS_FROM_SCENARIO = translatable("{percent}% of the chat's words come from the scenario.")
    SCENARIO_REPEATED = translatable("The chat repeats {percent}% of the scenario word for word.")
    PASTED_SCENARIO = translatable("This message copies the scenario word for word.")
    REPEATED_TURN = translatable("Message {turn} repeats message {first}.")
    TOO_LITTLE_TEXT = translatable(
        "The messages are very short: {mean:.1f} words each, on average."
    )
    EMAIL_ADDRESS = translatable("This looks like an e-mail address.")
    PHONE_NUMBER = translatable("This looks like a phone number.")
    LINK = translatable("This looks like a link.")
    PROLIFIC_ID = translatable("This looks like a Prolific ID.")
    SPEAKER_CONTACT = (
        "A speaker's name looks like a phone number or another contact detail. Import the chat "
        "with pseudonyms to replace it."
    )

    DUPLICATE_TEXT = translatable("It has the same text as {other}.")
    TEXT_IN_TRAIN = "Its text is also in train, as {other}."
    SCENARIO_IN_TRAIN = "Its scenario is also in train, in {other}."
    TEXT_LEAKS = "{id} ({split}) has the same text as {other} ({other_split})"
    SCENARIO_LEAKS = "{id} ({split}) has the same scenario as {other} ({other_split})"


class Property(Phrase):
    FEMALE = translatable("female")
    MALE = translatable("male")
    NEUTER = translatable("neuter")
    UNKNOWN = translatable("unknown")
    SINGULAR = translatable("singular")
    GROUP = translatable("a group")


#: By a reference's `property_letter`.
PROPERTIES = {phrase.code[0]: phrase() for phrase in Property}


class Read(Phrase):
    FILE_DESCRIBES_CORPUS = "Skipped {path}: it describes the corpus."
    FILE_OF_NO_FORMAT = "Skipped {path}: it is not a file of a format that Enref reads."
    FILE_WITHOUT_MESSAGES = (
        "Skipped {path}: no messages were found in it. Read it alone to see why."
    )
    FILE_REPEATS_RELEASE = (
        "Skipped {path}: it repeats the release's conversations. Name the file to read it."
    )
    SHEET_SKIPPED = "Skipped the sheet {sheet}: no header names a speaker and a text."
    MAPPING_FOUND = "Read {pairs:, }. --map FIELD=KEY chooses another key."
    ONE_CONVERSATION = (
        "No column names the conversation, so a whole file or sheet is one. "
        "--map conversation=KEY names the column."
    )
    DATE_ORDER_GUESSED = (
        "The dates fit more than one order, and were read as {order}. --date-order chooses another."
    )
    TIMES_UNREAD = "Some values of “{key}” are no date and time, and stay in meta."
    ORDER_REVERSED = "Messages that were listed newest first were put in order."
    ORDER_KEPT = "Some messages are not in the order of their times. The file's order was kept."
    CUES_WITHOUT_SPEAKER = "Some cues name nobody, so their turns have no speaker."
    PREDICTED_CLUSTERS = "Read “predicted_clusters”, and not “clusters”, where a document has both."
    NO_TIMES_TO_CUT_AT = "Some conversations have no times, so they were not cut at pauses."
    KEYS_NOT_FOUND = "Nothing has these keys, which were to be kept: {keys:, }."
    KEYS_SPELT_OTHERWISE = "A key to keep must be spelt as in the files, which have {keys:, }."
    KEYS_MAY_TELL_WHO = (
        "With pseudonyms, other keys are left out, as they may tell who spoke. "
        "--meta KEY keeps one."
    )
    LEFT_OUT_OF_FILES = "Left out {counts:; }."
    IDS_MADE_DISTINCT = (
        "Renamed {count:,} conversation{s} whose ID a different one has, by adding ~2 or the like."
    )
    FAULT_SKIPPED = "Skipped {fault}."
    REST_OF_FILE_SKIPPED = "Skipped the rest of {fault}."
    FAULTS_SKIPPED = "{count:,} skipped as faulty."


class Compared(Phrase):
    WITH_SUGGESTIONS = "With suggestions"
    WITHOUT_SUGGESTIONS = "Without suggestions"
    ONLY_ONE_HAD_SUGGESTIONS = "Only one had suggestions"
    THE_RANDOM_SAMPLE = "The random sample"
    ALL_CHATS_RATED_TWICE = "All chats rated twice"
