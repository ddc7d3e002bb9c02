//! Has the command write every kind of page, and Chromium judge them with `inspect.js`.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::command::mercer;
use crate::workspace;

const MOST_BYTES: usize = 1 << 20;
const MARKUP: &str = "<b>=1+1</b>";

pub(super) fn check() -> Result<String> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    write_data(folder)?;
    let few = "scores confusion roc precision-recall";
    let many = "scores confusion classes roc precision-recall";
    let (numbers, end) = ("scores predictions residuals", "importance training model");
    let table = "importance training columns model";
    let tuned = "importance training search columns model";
    let mut pages = Vec::new();
    for (command, sections) in [
        ("train 2 --validation 0.2", format!("{few} boundary {end}")),
        ("evaluate model 40", format!("{few} boundary importance model")),
        ("train 2 --model perceptron --kernel rbf", format!("{few} boundary {end}")),
        ("train 2 --task one-class", format!("scores confusion boundary {end}")),
        ("train 30", format!("{many} boundary {end}")),
        ("train 40 --model linear", format!("{many} {end}")),
        ("train amounts --task regress", format!("{numbers} boundary {end}")),
        ("train digits --model mlp --epochs 5 --hidden 16", format!("{many} calibration {end}")),
        ("train table -t y --validation 0.2", format!("{few} boundary {table}")),
        (
            "tune table -t y",
            format!("{few} calibration boundary importance leaderboard columns model"),
        ),
        ("tune table -t y --model svm", format!("{few} boundary {tuned}")),
        ("tune table -t y --model svm --ignore day", format!("{few} {tuned}")),
        (
            "tune table -t y --model mlp --epochs 1 --folds 2",
            format!("{few} calibration boundary {tuned}"),
        ),
        ("tune table -t y --grid libsvm --folds 2", format!("{few} boundary {tuned}")),
    ] {
        let html = page(folder, command)?;
        ensure!(html.len() < MOST_BYTES, "`{command}` wrote {} bytes", html.len());
        let has_markup =
            !["digits", "amounts", "one-class"].iter().any(|word| command.contains(word));
        let texts = Vec::from_iter(has_markup.then_some(MARKUP));
        let is_whole = sections.contains("boundary")
            && !command.contains("validation")
            && !command.contains("table");
        let marks = if is_whole { vec![point(0, 2)] } else { Vec::new() };
        pages.push(json!({
            "name": command, "html": html, "sections": sections, "texts": texts, "marks": marks,
        }));
    }
    let count = pages.len();
    let verdict = inspect(folder, pages.into(), include_str!("inspect.js"))?;
    ensure!(verdict == "sound", "{verdict}");
    Ok(format!("{count} pages are drawn soundly, wide and narrow"))
}

/// Classes lie in clusters, far from the origin and on very different scales.
fn point(row: usize, classes: usize) -> [f64; 2] {
    let (class, angle) = (row % classes, row as f64);
    let x = (class % 6) as f64 + 0.4 * angle.sin();
    let y = (class / 6) as f64 + 0.4 * (1.7 * angle).cos();
    [2e6 + 1e5 * x, 1e-3 * y]
}

fn write_data(folder: &Path) -> Result<()> {
    let write = |name: &str, classes: usize, label: &dyn Fn(usize) -> String| {
        let line = |row| {
            let [x, y] = point(row, classes);
            format!("{} 1:{x} 2:{y}\n", label(row))
        };
        fs::write(folder.join(name), (0..600).map(line).collect::<String>())
    };
    for classes in [2, 30, 40] {
        let label = |row| format!("{MARKUP}\"onclick=\"{}{}", "Wordy_".repeat(12), row % classes);
        write(&classes.to_string(), classes, &label)?;
    }
    write("amounts", 30, &|row| (1234.5 * point(row, 30)[0]).to_string())?;
    let line = |row: usize| {
        let amount =
            if row.is_multiple_of(17) { "NA".into() } else { point(row, 2)[0].to_string() };
        format!("2024-03-{:02},{amount},{}\n", 1 + row % 29, ["no", "yes"][row % 2])
    };
    let header = format!("day,{MARKUP} {},y\n", "wordy ".repeat(30));
    fs::write(folder.join("table"), header + &(0..120).map(line).collect::<String>())?;
    fs::copy(workspace::root().join("samples/digits.train"), folder.join("digits"))?;
    Ok(())
}

fn page(folder: &Path, command: &str) -> Result<String> {
    let (verb, arguments) = command.split_once(' ').context("a verb and a file")?;
    let mut run = mercer(verb)?;
    run.current_dir(folder).args(arguments.split(' ')).args(["--report", "page.html"]);
    if verb != "evaluate" {
        run.args(["-o", "model"]);
    }
    let output = run.output()?;
    ensure!(output.status.success(), "`{command}`: {}", String::from_utf8_lossy(&output.stderr));
    Ok(fs::read_to_string(folder.join("page.html"))?)
}

/// Runs `script`, which finds `pages` in PAGES and puts its verdict in the title.
pub(crate) fn inspect(folder: &Path, pages: Value, script: &str) -> Result<String> {
    fs::write(folder.join("pages.js"), format!("const PAGES = {pages};"))?;
    fs::write(folder.join("inspect.js"), script)?;
    let harness = folder.join("harness.html");
    fs::write(
        &harness,
        "<meta charset=utf-8><script src=pages.js></script><script src=inspect.js></script>",
    )?;

    let mut chromium = Command::new(env::var_os("MERCER_CHROMIUM").unwrap_or("chromium".into()));
    chromium.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run"]);
    chromium.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]);
    chromium.arg(format!("--user-data-dir={}", folder.join("profile").display()));
    // Chromium has no sandbox for root, and will not start unless told to do without.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&fs::metadata(&harness)?) == 0 {
        chromium.arg("--no-sandbox");
    }
    let output = chromium.arg("--dump-dom").arg(&harness).output();
    let output = output.context("install chromium, or name it in MERCER_CHROMIUM")?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let verdict =
        printed.split_once("<title>VERDICT ").and_then(|parts| parts.1.split_once("</title>"));
    let complaint = || format!("no verdict: {}", String::from_utf8_lossy(&output.stderr));
    Ok(verdict.with_context(complaint)?.0.into())
}
