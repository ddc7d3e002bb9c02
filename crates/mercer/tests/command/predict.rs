use crate::sandbox::{Outcome, Sandbox, TEXTBOOK, XOR, assert_near, digits, lines};

#[test]
fn predictions_keep_the_spelling_of_the_labels() {
    let sandbox = Sandbox::new(format!("{TEXTBOOK}1 1:5 2:5\n")).trained("-c 100");
    assert_eq!(sandbox.ok("predict model data"), "+1\n+1\n-1\n+1\n");
    let sandbox = Sandbox::new(XOR).trained("");
    assert_eq!(sandbox.ok("predict model data -o out"), "");
    assert_eq!(sandbox.read("out"), b"a\na\nb\nb\n");
}

#[test]
fn rows_need_no_labels_and_may_come_from_standard_input() {
    let sandbox = Sandbox::new("");
    sandbox.pipe(XOR, "train -").exits(0, "");
    assert_eq!(sandbox.pipe("1:1 2:-1\n2:1 1:1", "predict model.mercer -").stdout, "b\na\n");
    sandbox.pipe("1:1\n", "evaluate model.mercer -").exits(1, "standard input: it has no labels");
}

#[test]
fn a_positive_score_means_the_later_class_in_any_row_order() {
    for data in [TEXTBOOK.into(), TEXTBOOK.lines().rev().collect::<Vec<_>>().join("\n")] {
        let sandbox = Sandbox::new(data)
            .with("new", "1:5 2:5\n")
            .trained("--kernel linear -c inf --scale none");
        let line = sandbox.ok("predict model new --scores");
        let (label, score) = line.trim().split_once('\t').unwrap();
        assert!(label == "+1" && (score.parse::<f64>().unwrap() - 3.0).abs() < 1e-2, "{line}");
    }
}

#[test]
fn scores_stay_with_their_rows_across_batches() {
    let sandbox = Sandbox::new(digits(100)).with("many", digits(100).repeat(25)).trained("");
    let scores = &sandbox.json("predict model many --scores")["scores"];
    assert_eq!((scores.as_array().unwrap().len(), scores[0].as_array().unwrap().len()), (2500, 45));
    assert_near(&scores[2499][44], &scores[99][44], 1e-5);
}

#[test]
fn a_feature_unseen_in_training_counts_in_the_distance() {
    let sandbox =
        Sandbox::new("1 1:1\n-1 1:-1\n").with("new", "1 1:1\n1 1:1 9:1\n1\n").trained("-g 0.5");
    let scores = &sandbox.json("predict model new --scores")["scores"];
    assert_near(&scores[1][0], scores[0][0].as_f64().unwrap() * (-0.5f64).exp(), 1e-6);
    assert_near(&scores[2][0], 0.0, 1e-6);
}

#[test]
fn an_unknown_label_counts_as_wrong_and_is_told() {
    let sandbox = Sandbox::new(XOR).with("test", XOR.replacen('a', "c", 1)).trained("");
    let outcome = sandbox.run("evaluate model test").exits(0, "1 of 4 rows");
    assert!(outcome.stdout.contains("75%"), "{outcome:?}");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new(XOR).with("many", lines(100_000, |_| "1:1".into())).trained("");
    for arguments in ["predict model many", "predict model many --json --scores", "inspect model"] {
        let mut child = sandbox.spawn(arguments);
        drop(child.stdout.take());
        assert_eq!(Outcome::of(child).exits(0, "").stderr, "");
    }
}

#[test]
fn the_name_of_the_output_decides_between_commas_and_tabs() {
    let sandbox = Sandbox::new("id,x,y\n7,1,\"a,b\"\n8,2,\"a,b\"\n9,8,c\n6,9,c\n").trained("-t y");
    let first_line = |flags: &str, name: &str| {
        sandbox.ok(&format!("predict model data {flags} -o {name}"));
        sandbox.text(name).lines().next().unwrap().to_owned()
    };
    assert!(first_line("--scores", "p.csv").starts_with("\"a,b\",-"));
    assert!(first_line("--scores", "p.out").starts_with("a,b\t-"));
    assert_eq!(first_line("--keep id", "p.TSV"), "id\tprediction");
    assert_eq!(first_line("--keep id", "p.txt"), "id,prediction");
}

#[cfg(unix)]
mod on_unix {
    use std::fs::{Permissions, set_permissions};
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
    use std::process::{Command, Stdio};

    use super::*;

    /// Runs `script`, in which `$MERCER` is the command.
    fn shell(sandbox: &Sandbox, script: &str) -> Outcome {
        let mut shell = Command::new("sh");
        shell.args(["-c", script]).env("MERCER", env!("CARGO_BIN_EXE_mercer"));
        shell.env("TERM", "xterm").current_dir(sandbox.path(".")).stdin(Stdio::null());
        Outcome::of(shell.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
    }

    fn mode(sandbox: &Sandbox, name: &str) -> u32 {
        sandbox.path(name).metadata().unwrap().mode() & 0o777
    }

    #[test]
    fn a_log_that_standard_output_goes_to_is_not_replaced() {
        let sandbox = Sandbox::new(XOR).with("log", "earlier\n").trained("");
        shell(&sandbox, "$MERCER predict model data -o /dev/stdout >> log").exits(0, "");
        assert_eq!(sandbox.read("log"), b"earlier\na\na\nb\nb\n");
    }

    #[test]
    fn predictions_are_not_appended_to_their_own_input() {
        let sandbox = Sandbox::new(XOR).trained("");
        shell(&sandbox, "$MERCER predict model data >> data").exits(1, "one of the inputs");
        assert_eq!(sandbox.read("data"), XOR.as_bytes());
    }

    #[test]
    fn a_report_does_not_replace_the_model_through_a_link() {
        let sandbox = Sandbox::new(XOR);
        symlink("model", sandbox.path("page")).unwrap();
        sandbox.run("train data -o model --report page").exits(1, "it is the model");
    }

    #[test]
    fn what_is_made_from_private_data_is_private() {
        let sandbox = Sandbox::new(XOR).with("public", XOR);
        set_permissions(sandbox.path("data"), Permissions::from_mode(0o600)).unwrap();
        set_permissions(sandbox.path("public"), Permissions::from_mode(0o644)).unwrap();
        let script = "set -e; umask 022
            $MERCER train public -o shared
            $MERCER train data -o model
            $MERCER predict shared public -o open
            $MERCER predict shared data -o out
            $MERCER predict shared - -o redirected < data
            $MERCER evaluate shared data --report page";
        shell(&sandbox, script).exits(0, "");
        assert_eq!(["shared", "open"].map(|name| mode(&sandbox, name)), [0o644; 2]);
        let private = ["model", "out", "redirected", "page"];
        assert_eq!(private.map(|name| mode(&sandbox, name)), [0o600; 4]);
    }

    #[test]
    fn a_partial_model_has_the_mode_of_the_model_beside_it() {
        let sandbox = Sandbox::new(XOR).trained("");
        set_permissions(sandbox.path("model"), Permissions::from_mode(0o660)).unwrap();
        sandbox.run("train data -o model --kernel linear -c inf").exits(3, "model.partial");
        assert_eq!(mode(&sandbox, "model.partial"), 0o660);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn escape_codes_are_spelled_out_on_a_terminal_and_kept_in_a_pipe() {
        const CODE: &str = "\u{1b}]0;title\u{7}\u{9b}2J";
        const SPELLED: &str = r"\u{1b}]0;title\u{7}\u{9b}2J";
        let table = lines(40, |row| format!("{CODE}{},{row},{CODE}{}", row % 3, row / 20));
        let plays = lines(60, |row| format!("u{},{CODE}{}", row % 10, row * row % 7));
        let program = format!("NAME\nROWS\n N cost\nCOLUMNS\n {CODE} cost 1\nRHS\nENDATA\n");
        let sandbox = Sandbox::new(format!("id,x,y\n{table}"))
            .with("plays", format!("user,item\n{plays}"))
            .with("program", program)
            .with("code", CODE)
            .trained("-t y");
        sandbox.ok("recommend train plays -o items --dimensions 2 --epochs 1");
        std::fs::copy(sandbox.path("data"), sandbox.path(CODE)).unwrap();

        // `script` gives its command a pseudo-terminal.
        let on_terminal = |arguments: &str| {
            let script =
                format!("script -qc 'stty cols 200 rows 50; $MERCER {arguments}' /dev/null");
            let shown = shell(&sandbox, &script).stdout;
            let is_raw = shown.contains("\u{1b}]") || shown.contains(['\u{7}', '\u{9b}']);
            assert!(!is_raw, "{arguments}: {shown:?}");
            shown
        };
        for arguments in [
            "predict model data --keep id",
            "recommend for items u1 --include-known",
            r#"recommend similar items "$(cat code)1""#,
            "qp program -o -",
            "qp program",
        ] {
            assert!(on_terminal(arguments).contains(SPELLED), "{arguments}");
            assert!(shell(&sandbox, &format!("$MERCER {arguments}")).stdout.contains(CODE));
        }
        assert!(on_terminal("predict model data --keep id -o /dev/tty").contains(SPELLED));
        assert!(on_terminal(r#"train "$(cat code)" -t y"#).contains(SPELLED));
        assert!(on_terminal("qp program --json").contains("title"));
        assert!(on_terminal(r#"train data --model "$(cat code)""#).contains("invalid value"));
    }
}
