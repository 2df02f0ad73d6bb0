"""Raw chats, in whatever shape they come."""

import io
import json
import zipfile

import msgspec
import openpyxl
import pytest

import enref
from enref import InputError, ReadOptions, ReadReport
from enref.formats import json_values, validation
from enref.formats.times import iso_time
from tests.enref.formats import logs, samples
from tests.enref.formats.logs import ANSWERED, ASKED, lines, read_as, said
from tests.support.workbooks import workbook

SHAPES = {
    "openai.jsonl": (logs.OPENAI, "openai_1", "user", "assistant"),
    "sharegpt.json": (logs.SHAREGPT, "c1", "human", "gpt"),
    "guided.json": (logs.SCHEMA_GUIDED, "c1", "USER", "SYSTEM"),
    "columns.jsonl": (logs.IN_COLUMNS, "c1", "0", "1"),
    "taskmaster.json": (logs.TASKMASTER, "c1", "USER", "ASSISTANT"),
    "topical.json": (logs.TOPICAL_CHAT, "c1", "agent_1", "agent_2"),
    "utterances.jsonl": (logs.CONVOKIT, "c1", "u1", "u2"),
    "general/2024-02-03.json": (logs.SLACK, "general_2024-02-03", "Mira", "U2"),
    "discord.json": (logs.DISCORD, "c1", "Mira", "Ana"),
    "discord.csv": (logs.DISCORD_CSV, "discord_1", "Mira", "Ana"),
    "result.json": (logs.TELEGRAM, "71", "Mira", "Ana"),
    "account.json": (logs.TELEGRAM_ACCOUNT, "71", "Mira", "Ana"),
    "lines.json": (logs.OPENAI, "lines_1", "user", "assistant"),
    "array.jsonl": (logs.SHAREGPT, "c1", "human", "gpt"),
    "_chat.txt": (logs.IPHONE, "_chat_1", "Mira", "Ana"),
    "teams.vtt": (logs.TEAMS, "teams_1", "Mira", "Ana"),
    "table.txt": (
        f'Chat\n"Speaker"\tText\nMira\t{ASKED}\nAna\t{ANSWERED}',
        "table_1",
        "Mira",
        "Ana",
    ),
    "zoom.txt": (logs.ZOOM, "zoom_1", "Mira", "Ana"),
    "talk.txt": (f"[00:01] Mira: {ASKED}\n\nAna (00:03): {ANSWERED}", "talk_1", "Mira", "Ana"),
}


@pytest.mark.parametrize("name", SHAPES)
def test_a_usual_shape_reads_with_no_options(name):
    content, identifier, first, second = SHAPES[name]
    [conversation], _ = read_as(name, content)
    assert (conversation.id, said(conversation)) == (
        identifier,
        [(first, ASKED), (second, ANSWERED)],
    )
    assert read_as(name, "\ufeff" + content.replace("\n", "\r\n"))[0] == [conversation]


@pytest.mark.parametrize("name", [name for name in SHAPES if name.endswith(".json")])
def test_json_reads_the_same_when_its_lists_are_streamed(name, monkeypatch):
    data = json.loads(SHAPES[name][0].replace(ASKED, "Hi"))
    content = json.dumps(data).replace(json.dumps(ANSWERED), json.dumps(ANSWERED + " " * 40))
    content = f"[{', '.join([content.strip('[]')] * 9)}]" if isinstance(data, list) else content
    held = read_as(name, content)[0]
    monkeypatch.setattr(json_values, "_HEAVY", 12)
    assert read_as(name, content)[0] == held != []


def test_a_workbook_is_read_from_the_sheet_that_has_messages():
    [conversation], report = read_as("book.xlsx", logs.workbook())
    assert (conversation.id, said(conversation)) == ("1", [("Mira", ASKED), ("Ana", ANSWERED)])
    assert conversation.turns[0].time == "2024-02-03T09:15:00"
    assert "Skipped the sheet 'Sheet'" in str(report.choices[0])


def test_a_workbook_is_refused_for_the_sheet_that_is_most_like_a_log():
    book = workbook(About=[["Our calls"]], Log=[["Who", "Message"], ["Mira", "Hi"]])
    with pytest.raises(InputError, match=r"sheet 'Log'.*'Who', 'Message'\. Missing: speaker\."):
        read_as("book.xlsx", book.read())


def test_the_report_tells_the_mapping_the_keys_and_what_was_left_out():
    [conversation], report = read_as("result.json", logs.TELEGRAM, keep_meta=("id", "time"))
    assert msgspec.json.decode(msgspec.json.encode(report), type=ReadReport) == report
    assert report.mapping == {
        "conversation": ["id"],
        "speaker": ["from"],
        "text": ["text"],
        "time": ["date"],
    }
    assert {"from", "from_id", "name"} <= set(report.keys)
    assert report.meta_keys == {"name": 1, "type": 3, "id": 2, "from_id": 2, "time": 1}
    assert report.left_out == {"system lines": 1, "empty messages": 1}
    assert [conversation.meta, conversation.turns[0].meta] == [None, {"id": 2}]


def test_the_options_can_be_stored_as_json():
    options = ReadOptions(mapping={"speaker": "who"}, cut_at_pause=30, keep_meta=("act",))
    assert msgspec.convert(json.loads(msgspec.json.encode(options)), ReadOptions) == options


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "call,who,said\n7,Mira,Hi\n"),
        ("a.jsonl", lines({"call": 7, "who": "Mira", "said": "Hi"})),
        ("a.json", lines({"call": 7, "lines": [{"Who": "Mira", "said": "Hi"}]})),
    ],
)
def test_unusual_keys_are_listed_and_can_be_mapped(name, content):
    with pytest.raises(InputError, match=r"keys .*'said'.*--map speaker=KEY --map text=KEY"):
        read_as(name, content)
    mapping = {"conversation": "call", "speaker": "who", "text": "said"}
    [conversation], _ = read_as(name, content, mapping=mapping)
    assert (conversation.id, said(conversation)) == ("7", [("Mira", "Hi")])
    with pytest.raises(InputError, match="no key is 'when'"):
        read_as(name, content, mapping=mapping | {"time": "when"})


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
@pytest.mark.parametrize("kind", ["greeting", "message"])
def test_a_row_of_data_is_no_header_though_it_holds_usual_names(extension, kind):
    rows = [["Calls, March"], ["Who", "Kind", "Said"], ["Agent", kind, "Hi"], ["Mira", kind, "Oh"]]
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(stream)
    content = stream.getvalue() if extension == "xlsx" else "\n".join(map(";".join, rows))
    with pytest.raises(
        InputError, match=r"line 2: .*keys 'Who', 'Kind', 'Said'\. Missing: speaker"
    ):
        read_as(f"a.{extension}", content)
    [call], _ = read_as(f"a.{extension}", content, mapping={"speaker": "who", "text": "said"})
    assert said(call) == [("Agent", "Hi"), ("Mira", "Oh")]


def test_a_header_may_stand_below_a_note_of_its_own_width():
    [call], _ = read_as("a.csv", "Exported by,Ana\nspeaker,text\nMira,Hi\n")
    assert said(call) == [("Mira", "Hi")]


def test_a_key_to_keep_that_is_spelt_otherwise_is_pointed_out():
    _, report = read_as("a.csv", "speaker,text,Act\nMira,Hi,greet\n", keep_meta=("act",))
    assert str(report.decisions()[-1]).endswith("as in the files, which have 'Act'.")


def test_openais_batches_and_preferences_hold_one_conversation_a_line():
    asked, answer = {"role": "user", "content": ASKED}, {"role": "assistant", "content": ANSWERED}
    other = [{"role": "assistant", "content": "No."}]
    batch = {"custom_id": "r1", "method": "POST", "body": {"messages": [asked, answer]}}
    pair = {
        "input": {"messages": [asked]},
        "preferred_output": [answer],
        "non_preferred_output": other,
    }
    found, _ = read_as("a.jsonl", lines(batch, pair))
    assert [said(each) for each in found] == [[("user", ASKED), ("assistant", ANSWERED)]] * 2
    assert [(each.id, each.meta) for each in found] == [
        ("r1", {"method": "POST"}),
        ("a_2", {"non_preferred_output": other}),
    ]


def test_what_is_left_of_a_deleted_message_is_counted():
    thread = lines({"user": "mira", "text": ASKED}, {"user": "[deleted]", "text": "[removed]"})
    [conversation], report = read_as("a.jsonl", thread)
    assert (said(conversation), report.left_out) == ([("mira", ASKED)], {"deleted messages": 1})


def test_a_mapping_can_look_inside_a_value():
    [conversation], _ = read_as("a.json", logs.DISCORD, mapping={"speaker": "author.name"})
    assert [person.name for person in conversation.participants] == ["mira", "ana"]


@pytest.mark.parametrize(
    "content",
    ["It was late: nobody came.\nSo we left.\n", "Title: Emma\n\nShe was rich.\nAnd so on."],
)
def test_prose_is_no_transcript(content):
    with pytest.raises(InputError, match=r"no layout.*transcript.*WhatsApp.*table.*--from"):
        read_as("a.txt", content)


def test_skipping_is_offered_for_a_stray_file_in_a_folder_but_not_for_that_file_alone(tmp_path):
    (tmp_path / "minutes.txt").write_text("We met.\nThen we left.\n")
    for path, is_offered in [(tmp_path, True), (tmp_path / "minutes.txt", False)]:
        report = ReadReport()
        with pytest.raises(InputError, match="no layout"):
            list(enref.read(path, report=report))
        assert report.could_skip == is_offered


def test_a_contrack_file_under_a_title_is_no_transcript():
    with pytest.raises(InputError, match="line 1: a Contrack file starts"):
        read_as("a.txt", "Exported: today\nBy: Mira\n" + samples.CONTRACK)


def test_messages_of_several_lines_stay_whole():
    [phone], report = read_as("a.txt", samples.WHATSAPP)
    assert said(phone) == [("Mira Lee", "Is Tom in?\nBring: cake"), ("Ana", "He left.")]
    assert sum(report.left_out.values()) == 2
    [talk], report = read_as("a.txt", samples.TRANSCRIPT)
    assert said(talk)[0] == ("Mira Lee", "Is Tom in?\nThe thing is: he said so.")
    assert report.left_out == {"lines above the first message": 1, "system lines": 1}


def test_a_role_called_system_is_a_speaker_where_it_answers():
    roles = [{"role": "user", "content": ASKED}, {"role": "system", "content": ANSWERED}]
    assert said(read_as("a.json", lines(roles))[0][0])[1] == ("system", ANSWERED)


def test_two_people_of_one_name_stay_two():
    rows = lines(*({"from": "Sam", "from_id": n, "text": "Hi"} for n in (1, 2, 1)))
    assert [t.speaker for t in read_as("a.jsonl", rows)[0][0].turns] == ["sam", "sam_2", "sam"]


def test_a_slack_export_gets_its_names_from_its_list_of_people(tmp_path):
    with zipfile.ZipFile(tmp_path / "slack.zip", "w") as archive:
        archive.writestr("general/2024-02-03.json", logs.SLACK.replace("Tom", "<@U2>"))
        archive.writestr("users.json", lines([{"id": "U2", "profile": {"real_name": "Ana"}}]))
        archive.writestr("channels.json", lines([{"name": "general", "topic": {"value": "Hi"}}]))
    report = ReadReport()
    [day] = enref.read(tmp_path / "slack.zip", report=report)
    assert said(day) == [("Mira", "Is @Ana in?"), ("Ana", ANSWERED)]
    assert day.turns[0].time == "2024-02-03T09:15:00+00:00"
    assert [file.reason for file in report.skipped_files] == ["description"] * 2


@pytest.mark.parametrize(
    ("stamps", "first", "is_guess"),
    [
        (["03/02/24, 21:15", "13/02/24, 09:00"], "2024-02-03T21:15:00", False),
        (["2/3/24, 9:15 PM", "2/13/24, 12:00 AM"], "2024-02-03T21:15:00", False),
        (["03.02.2024 klo 21.15"], "2024-02-03T21:15:00", True),
        (["2/3/24, 12:15\u202fAM"], "2024-02-03T00:15:00", True),
        (["2024/2/3 下午9:15"], "2024-02-03T21:15:00", False),
        (["3/2/24, 9:15 p. m."], "2024-02-03T21:15:00", True),
        (["24/02/03, 21:15", "24/02/04, 08:00"], "2024-02-03T21:15:00", True),
    ],
)
def test_dates_are_read_in_the_order_that_fits_and_a_guess_is_stated(stamps, first, is_guess):
    [chat], report = read_as("a.txt", "".join(f"{stamp} - Mira: Hi\n" for stamp in stamps))
    assert chat.turns[0].time == first
    assert any("--date-order" in str(remark) for remark in report.remarks()) == is_guess


def test_the_date_order_can_be_named():
    [chat], report = read_as("a.txt", "03/02/24, 21:15 - Mira: Hi", date_order="mdy")
    assert (chat.turns[0].time, report.remarks()) == ("2024-03-02T21:15:00", [])


@pytest.mark.parametrize(
    ("written", "time"),
    [
        (1706951700000, "2024-02-03T09:15:00+00:00"),
        ("2024-02-03 09:15:00Z", "2024-02-03T09:15:00Z"),
        ("Sat Feb 03 2024 09:15:00 GMT+0100 (CET)", "2024-02-03T09:15:00+01:00"),
        ("3 February 2024", "2024-02-03"),
        ("February 3", None),
        ("03/02/2024", None),
        ("2024-02-30", None),
        (12.5, None),
    ],
)
def test_a_time_is_made_iso_or_left_alone(written, time):
    assert iso_time(written) == time


def test_a_date_and_a_time_may_have_a_column_each():
    [chat], _ = read_as("a.csv", "Date,Time,Name,Message\n13/02/2024,9:15 pm,Mira,Hi\n")
    assert (chat.turns[0].time, chat.turns[0].meta) == ("2024-02-13T21:15:00", None)


def test_a_spreadsheets_day_numbers_are_times_unless_others_are_among_them():
    table = "speaker,text,time\nMira,Hi,45335.5\n"
    assert read_as("a.csv", table)[0][0].turns[0].time == "2024-02-13T12:00:00"
    [chat], _ = read_as("a.csv", table + "Ana,Hi,61000\n")
    assert (chat.turns[0].time, chat.turns[0].meta) == (None, {"time": "45335.5"})


def test_a_log_is_cut_at_pauses_and_at_a_number_of_turns(monkeypatch):
    monkeypatch.setattr(validation, "MAX_TURNS", 4)
    log = "".join(f"13/02/24, 09:{minute:02} - Mira: Hi\n" for minute in (0, 1, 2, 3, 33, 34))
    with pytest.raises(InputError, match=r"more than 4 turns.*--cut-at-pause"):
        read_as("a.txt", log)
    parts, _ = read_as("a.txt", log, cut_at_pause=30, cut_at_turns=3)
    assert [(c.id, c.scenario, len(c.turns)) for c in parts] == [
        ("a_1:part_1", "a_1", 3),
        ("a_1:part_2", "a_1", 1),
        ("a_1:part_3", "a_1", 2),
    ]


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("a.jsonl", logs.OPENAI, '{"messages": [\n'),
        ("a.jsonl", logs.OPENAI, logs.OPENAI.replace('"role": "user"', '"rule": "user"')),
        ("a.jsonl", samples.JSONL.splitlines(True)[0], '{"turns": 3}\n'),
        ("a.jsonlines", samples.CLUSTERS, samples.CLUSTERS.replace("[3, 3]", "[3, 9]")),
        ("a.txt", samples.CONTRACK, samples.CONTRACK.replace("5-5", "5-4")),
        ("a.conllu", samples.COREFUD, samples.COREFUD.replace("2\ty\ty", "2\ty")),
        ("a.conllu", samples.COREFUD, samples.COREFUD.replace("Entity=e3)|", "")),
    ],
    ids=range(7),
)
@pytest.mark.parametrize("place", [0, 1])
def test_a_faulty_document_stops_reading_or_is_skipped_and_listed(name, good, bad, place):
    content = good * place + bad + good * (2 - place)
    with pytest.raises(InputError) as stopped:
        read_as(name, content)
    found, report = read_as(name, content, skip_bad=True)
    assert [c.turns for c in found] == [read_as(name, good)[0][0].turns] * 2
    assert [(f.line, f.cause) for f in report.faults] == [(stopped.value.line, stopped.value.cause)]


def test_broken_json_is_refused_with_its_line():
    with pytest.raises(InputError, match=r"a.json, line 3: this is not valid JSON"):
        read_as("a.json", logs.SHAREGPT.replace('"c1"', "c1"))


def test_a_first_release_file_opens_whatever_it_has_under_the_new_keys():
    deep = json.loads("[" * 20 + "]" * 20)
    turn = {"speaker": "a", "text": "Hi", "time": "noon", "origin": "web", "meta": [1], "x": deep}
    [chat], report = read_as("a.jsonl", lines({"meta": "v2", "turns": [turn]}))
    assert chat.meta == {"meta": "v2"}
    assert chat.turns[0].meta == {"meta": [1], "time": "noon", "origin": "web"}
    assert list(report.left_out.values()) == [1]
    assert enref.from_json({"turns": [turn]}).turns[0].meta == chat.turns[0].meta


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"time": "noon"}, "not in ISO 8601"),
        ({"meta": {"a": json.loads("[" * 20 + "]" * 20)}}, '16 levels of nesting in "meta"'),
        ({"meta": {"a": "x" * 10**6}}, '1,000,000 bytes in "meta"'),
        ({"meta": {"a": "\0"}}, "NUL"),
    ],
)
def test_a_time_and_meta_are_validated(change, message):
    with pytest.raises(InputError, match=message):
        enref.formats.validated(enref.Conversation(turns=(enref.Turn("a", "Hi", **change),)))


def test_clusters_may_be_predicted_and_count_in_word_pieces():
    record = {
        "doc_key": "d",
        "sentences": [["[CLS]", "Mi", "##ra", "left", "She", "ran", "[SEP]"]],
        "subtoken_map": [0, 0, 0, 1, 2, 3, 3],
        "sentence_map": [0, 0, 0, 0, 1, 1, 1],
        "clusters": [],
        "predicted_clusters": [[[1, 2], [4, 4]]],
    }
    [document], report = read_as("a.jsonl", lines(record))
    assert [turn.text for turn in document.turns] == ["Mira left", "She ran"]
    assert samples.marked(document) == [("Mira", "e0"), ("She", "e0")]
    assert "predicted_clusters" in str(report.remarks()[0])


def test_topical_chat_reads_whole(shared_data):
    path = shared_data / "topical_chat" / "valid_rare.json"
    found = list(enref.read(path))
    assert (len(found), sum(len(c.turns) for c in found)) == (539, 11_692)
    assert {c.id: [(t.text, t.meta["sentiment"]) for t in c.turns] for c in found} == {
        name: [(message["message"], message["sentiment"]) for message in chat["content"]]
        for name, chat in json.loads(path.read_bytes()).items()
    }


_ROWS = [{"sender": "Mira", "text": logs.ASKED}, {"sender": "Ana", "text": logs.ANSWERED}]
_NODES = {
    name: {"parent": parent, "message": {"author": {"role": role}, "content": {"parts": [text]}}}
    for name, parent, role, text in [
        ("a", None, "Mira", logs.ASKED),
        ("b", "a", "Ana", "An answer that was asked for again"),
        ("c", "a", "Ana", logs.ANSWERED),
    ]
}


@pytest.mark.parametrize(
    "data",
    [
        {key: {str(n): row[key] for n, row in enumerate(_ROWS)} for key in _ROWS[0]},
        {"columns": list(_ROWS[0]), "index": [0, 1], "data": [list(r.values()) for r in _ROWS]},
        dict(zip("01", _ROWS, strict=True)),
        {"chats": {"c1": {"topic": "Tom", "messages": {"-Nb": _ROWS[0], "-Na": _ROWS[1]}}}},
        [{"title": "Tom", "mapping": _NODES, "current_node": "c"}],
    ],
    ids=["pandas columns", "pandas split", "pandas index", "Firebase", "ChatGPT"],
)
def test_messages_need_not_be_in_a_list(data):
    [conversation], _ = read_as("a.json", logs.pretty(data))
    assert said(conversation) == [("Mira", logs.ASKED), ("Ana", logs.ANSWERED)]


def test_messengers_bytes_become_the_letters_typed():
    sent = {"sender_name": "ZoÃ©", "timestamp_ms": 1706951700000, "content": "cafÃ©"}
    [conversation], _ = read_as("message_1.json", logs.pretty({"messages": [sent]}))
    assert said(conversation) == [("Zoé", "café")]


def test_a_slack_channel_called_dev_is_no_split():
    [conversation], _ = read_as("export/dev/2024-02-03.json", logs.SLACK)
    assert (conversation.id, conversation.split) == ("dev_2024-02-03", None)


def test_an_iphones_chat_takes_the_name_of_its_archive():
    [conversation], _ = read_as("Flat 2.0/_chat.txt", logs.IPHONE)
    assert conversation.id == "Flat 2.0_1"


def test_subtitles_may_be_subrip_or_start_with_a_space():
    text = f"1\n00:00:01,000 --> 00:00:02,000\n \nMira: {logs.ASKED}\n"
    assert said(read_as("a.srt", text)[0][0]) == [("Mira", logs.ASKED)]


def test_times_out_of_order_are_pointed_out():
    rows = "".join(f"A,{n},2024-02-03 09:0{n}\n" for n in (1, 3, 2))
    [conversation], report = read_as("a.csv", "speaker,text,time\n" + rows)
    assert [turn.text for turn in conversation.turns] == ["1", "3", "2"]
    assert "not in the order of their times" in str(report.decisions()[-1])


def test_slacks_comment_on_a_file_is_its_writers():
    notice = {"type": "message", "subtype": "file_comment", "ts": "1", "text": "<@U2> commented"}
    first = {"type": "message", "user": "U1", "ts": "0", "text": "Hi"}
    records = [first, notice | {"comment": {"user": "U2", "comment": "Nice"}}, notice]
    [chat], report = read_as("a.json", json.dumps(records))
    assert (said(chat), report.left_out) == ([("U1", "Hi"), ("U2", "Nice")], {"system lines": 1})


@pytest.mark.parametrize("wrap", [lambda meta: meta, lambda meta: {"meta": meta, "vectors": []}])
def test_convokits_conversations_and_speakers_keep_their_meta(tmp_path, wrap):
    rated = {"rating": 4, "author": "u1", "text": "A post"}
    turns = ({"conversation_id": "c1", "speaker": s, "text": "Hi"} for s in ("u1", "u2"))
    (tmp_path / "utterances.jsonl").write_text("\n".join(map(json.dumps, turns)))
    (tmp_path / "conversations.json").write_text(json.dumps({"c1": wrap(rated)}))
    (tmp_path / "speakers.json").write_text(json.dumps({"u1": wrap({"age": 30}), "u2": wrap({})}))

    [chat] = enref.read(tmp_path)

    assert (chat.meta, [p.meta for p in chat.participants]) == (rated, [{"age": 30}, None])
    parts = enref.read(tmp_path, options=ReadOptions(cut_at_turns=1))
    assert [part.meta for part in parts] == [rated, rated]
    (tmp_path / "speakers.json").write_text('{"u1": ')
    with pytest.raises(InputError, match=r"speakers\.json beside it: this is not valid JSON"):
        list(enref.read(tmp_path))
