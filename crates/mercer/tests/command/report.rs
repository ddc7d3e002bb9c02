use crate::sandbox::{DIGITS_TEST, Sandbox, XOR, digits, lines};

/// The names of the sections of the page `page`, and its text.
fn page(sandbox: &Sandbox) -> (String, String) {
    let text = sandbox.text("page");
    let id = |section: &str| Some(section.split_once("id=\"")?.1.split_once('"')?.0.to_owned());
    (text.split("<section").skip(1).filter_map(id).collect::<Vec<_>>().join(" "), text)
}

#[test]
fn each_task_has_its_own_figures() {
    let sandbox = Sandbox::new(lines(60, |row| format!("{} 1:{row} 2:{}", row / 20, row % 7)));
    for (flags, sections) in [
        ("", "scores confusion roc precision-recall boundary importance training model"),
        ("--task regress", "scores predictions residuals boundary importance training model"),
        (
            "--model mlp --epochs 2",
            "scores confusion roc precision-recall calibration boundary importance training model",
        ),
        (
            "--model auto",
            "scores confusion roc precision-recall calibration boundary importance leaderboard model",
        ),
        ("--task one-class", "scores confusion boundary importance training model"),
    ] {
        sandbox.run(&format!("train data --report page {flags}")).exits(0, "report: page");
        assert_eq!(page(&sandbox).0, sections);
    }
}

#[test]
fn the_page_says_which_rows_it_scored() {
    let sandbox = Sandbox::new(digits(100)).with("test", DIGITS_TEST);
    for (command, rows) in [
        ("train data -o model", "On 100 training rows"),
        ("train data -o model --validation 0.2", "On 20 held-out rows"),
        ("train data -o model --validation 0.2 --test test", "On 450 test rows"),
        ("evaluate model test", "On 450 rows of test"),
    ] {
        sandbox.ok(&format!("{command} --report page"));
        let text = page(&sandbox).1;
        assert!(text.contains(rows) && text.contains("flatter") == rows.contains("training"));
    }
}

#[test]
fn a_bad_path_is_refused_before_the_data_is_read() {
    let sandbox = Sandbox::new("not data").with("model", "not a model");
    for (command, code, cause) in [
        ("train data -o new --report missing/page", 1, "cannot write it"),
        ("train data -o new --report ./data", 1, "choose another with --report"),
        ("train data -o new --report ./new", 1, "choose another with --report"),
        ("evaluate model data --report model", 1, "choose another with --report"),
        ("evaluate model data --report -", 2, "needs a file"),
    ] {
        sandbox.run(command).exits(code, cause);
    }
    let files = (sandbox.read("data"), sandbox.read("model"));
    assert_eq!(files, ("not data".into(), "not a model".into()));
}

#[test]
fn a_fit_with_no_scores_leaves_an_old_page_as_it_was() {
    let sandbox = Sandbox::new(XOR).with("page", "old");
    sandbox.run("train data --kernel linear -c inf --report page").exits(3, "was not written");
    assert_eq!(sandbox.read("page"), b"old");
}

#[test]
fn a_category_is_one_column_and_its_name_stays_text() {
    let row = |row: usize| {
        format!("{},{},{}", ["u", "v", "w", "x"][row % 4], row * row % 7, ["<i>", "=1+1"][row % 2])
    };
    let sandbox = Sandbox::new(format!("<script>,noise,y\n{}", lines(400, row)));
    sandbox.ok("train data --target y --report page");
    let (sections, text) = page(&sandbox);
    assert_eq!(sections, "scores confusion roc precision-recall importance training columns model");
    assert!(!text.contains("<script") && !text.contains("<i>") && text.contains(">=1+1<"));

    // With its four one-hot features moved together, half the rows get a category of the other class.
    let bars = text.split("<table class=\"bars").nth(1).unwrap().split("</table>").next().unwrap();
    let bars: Vec<_> = bars.split("</td></tr>").filter(|bar| bar.contains("<svg")).collect();
    let points = |bar: &str| bar.rsplit('>').next().unwrap().parse::<f64>().unwrap();
    assert!(bars.len() == 2 && bars[0].contains(">&lt;script&gt;<"), "{bars:?}");
    assert!((points(bars[0]) - 50.0).abs() < 4.0 && points(bars[1]) == 0.0, "{bars:?}");
}
