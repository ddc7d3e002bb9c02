use crate::sandbox::{Sandbox, TEXTBOOK, assert_near, lines};

const QUICK: &str = "--units 16 --epochs 2";

fn song() -> String {
    "un café, s'il vous plaît\n".repeat(40)
}

#[test]
fn a_text_is_learned_with_no_settings_and_written_again() {
    let sandbox = Sandbox::new(song());
    let trained = sandbox.json("text train data");
    assert_eq!((&trained["status"], &trained["cell"]), (&"trained".into(), &"lstm".into()));
    assert_eq!(trained["validation_characters"], 100);
    assert_near(&trained["validation_loss"], 0.0, 0.1);

    let sample = "text sample data.mercer --prompt un --length 27";
    let likeliest = sandbox.ok(&format!("{sample} --temperature 0"));
    assert_eq!(likeliest, "un café, s'il vous plaît\nun c\n");
    let [one, other] = [1, 2].map(|seed| format!("{sample} --temperature 9 --seed {seed}"));
    assert_ne!(sandbox.ok(&one), sandbox.ok(&other));
    assert_eq!(sandbox.json(&one)["text"], sandbox.ok(&one).strip_suffix('\n').unwrap());
    sandbox.run("text sample data.mercer --prompt -語").exits(0, "does not know, such as '-'");

    let inspected = sandbox.json("inspect data.mercer");
    assert_eq!(inspected["known_characters"], "\n ',acfilnopstuvéî");
    assert_eq!(inspected["validation_loss"], trained["validation_loss"]);
}

#[test]
fn however_a_text_is_saved_it_gives_the_same_model() {
    let utf_16 =
        format!("\u{feff}{}", song()).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let sandbox = Sandbox::new(song())
        .with("windows", format!("\u{feff}{}", song().replace('\n', "\r\n")))
        .with("wide", utf_16)
        .with("first", "un café, s'il vous plaît")
        .with("empty", "")
        .with("rest", song().split_once('\n').unwrap().1);
    sandbox.pipe(&song(), &format!("text train - {QUICK}")).exits(0, "");
    for files in ["data", "windows", "wide", "first empty rest"] {
        sandbox.ok(&format!("text train {files} -o other {QUICK}"));
        assert!(sandbox.read("other") == sandbox.read("model.mercer"), "{files}");
    }
}

#[test]
fn cells_are_ranked_and_what_is_constant_has_no_correlation() {
    let sandbox = Sandbox::new(lines(60, |line| "ab".repeat(1 + line % 7)));
    sandbox.ok(&format!("text train data -o model --cell GRU --layers 2 {QUICK}"));
    let found = sandbox.json("text cells model data -o page");
    let (position, quotes) = (&found["properties"]["position"], &found["properties"]["quotes"]);
    assert!(position["correlation"].is_f64() && quotes["correlation"].is_null());
    assert_eq!(position["ranking"][0]["unit"], position["unit"]);
    assert!(sandbox.read("page").starts_with(b"<!DOCTYPE html>"));
    assert!(sandbox.ok("text cells model data").contains("n/a"));
}

#[test]
fn bad_input_is_named_and_harms_nothing() {
    let sandbox = Sandbox::new(TEXTBOOK)
        .with("song", song())
        .with("empty", "")
        .with("latin", b"one\r\ntwo\r\ncaf\xe9");
    sandbox.ok(&format!("text train song -o text {QUICK}"));
    for (arguments, code, message) in [
        ("text train empty", 1, "empty: the text is empty"),
        (
            "text train data empty",
            1,
            "data and 1 more: the text is too short: it has 33 of the 100",
        ),
        ("text train song latin", 1, "latin, line 3: the text is not UTF-8, at the byte 0xE9"),
        ("text train text", 1, "this is a Mercer model"),
        ("text train absent", 1, "absent: "),
        ("text train empty song -o song", 1, "one of the inputs"),
        ("text train song --units 0", 2, "the units must be from 1"),
        ("text train song --validation 0.9", 2, "must be from 0 to 0.5"),
        ("text train song --memory 1KiB", 2, "past the memory limit"),
        ("text train song --iteration-limit 1", 3, "did not finish"),
        ("text sample song.mercer", 0, "did not finish"),
        ("text sample text --temperature -1", 2, "a finite number of at least 0"),
        ("text sample text --temperature NaN", 2, "a finite number of at least 0"),
        ("text sample song", 1, "not a Mercer model"),
        ("image predict text data", 1, "open it with `mercer text sample`"),
        ("inspect text --check song", 1, "open it with `mercer text sample`"),
        ("text cells text empty", 1, "empty: the text is empty"),
        ("text cells text song -o text", 1, "one of the inputs"),
        ("text cells text song -o -", 2, "the page needs a file"),
    ] {
        sandbox.run(arguments).exits(code, message);
    }
    assert_eq!(sandbox.read("song"), song().as_bytes());
}
