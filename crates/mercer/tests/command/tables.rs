use crate::sandbox::{Sandbox, assert_near, lines};

pub(crate) const PENGUINS: &str = include_str!("../../../../samples/penguins.csv");

fn penguins() -> Sandbox {
    Sandbox::new(PENGUINS).trained("--target species")
}

#[test]
fn a_table_of_numbers_gives_the_model_of_the_same_libsvm_text() {
    let (x, z, y) = (|row| row * 7 % 13 + 1, |row| row * 5 % 11 * 100 + 50, |row| row % 3);
    let text = Sandbox::new(lines(40, |row| format!("{} 1:{}.5 2:{}", y(row), x(row), z(row))));
    let rows = lines(40, |row| format!("{},5;{};{}", x(row), y(row), z(row)));
    let table = Sandbox::new(format!("Report\n\nx;label;z\n{rows}"));
    let (expected, found) = (text.json("train data"), table.json("train data"));
    assert_near(&found["objective"], &expected["objective"], 1e-3);
    assert_eq!(found["columns"]["x"], "numbers, with a decimal comma");
}

#[test]
fn every_kind_of_model_trains_on_a_table_and_checks_against_it() {
    for model in ["svm", "linear", "perceptron --passes 5000", "mlp --epochs 30"] {
        let sandbox = Sandbox::new(PENGUINS).trained(&format!("-t species --model {model}"));
        let scores = sandbox.json("evaluate model data");
        assert!(scores["accuracy"].as_f64().unwrap() > 0.97, "{model}");
        sandbox.ok("inspect model --check data");
    }
}

#[test]
fn the_target_is_asked_for_and_each_column_is_accounted_for() {
    let sandbox = Sandbox::new(PENGUINS);
    sandbox.run("train data").exits(2, "with --target; it has \"species\", \"island\"");
    sandbox.run("train data -t specis").exits(1, "no column \"specis\"");
    let run = sandbox.run("train data -t sex --ignore island,2 --categorical year --json");
    let facts = run.exits(0, "skipped 11 rows with no target").json();
    assert_eq!((&facts["training_rows"], &facts["skipped_rows"]), (&333.into(), &11.into()));
    assert_eq!(facts["columns"]["year"], "3 categories");
    assert_eq!(facts["columns"]["island"], "left out, as asked");
}

#[test]
fn a_typo_is_named_by_its_line_and_column() {
    let sandbox = penguins().with("typo", PENGUINS.replacen("40.3", "4O.3", 1)).with("out", "old");
    let message = "typo, line 4, column \"bill_length_mm\": \"4O.3\" is not a number";
    sandbox.run("train typo -t species").exits(1, message);
    sandbox.run("predict model typo -o out").exits(1, message);
    assert_eq!(sandbox.read("out"), b"old");
    sandbox.ok("train typo -t species --missing NA,4O.3");
}

#[test]
fn prediction_goes_by_name_with_a_row_for_each_row_of_every_batch() {
    let reverse = |line: &str| {
        let cells: Vec<_> = line.split(',').skip(1).collect();
        format!("extra\t{}\n", Vec::from_iter(cells.into_iter().rev()).join("\t").to_uppercase())
    };
    let (header, rows) = PENGUINS.split_once('\n').unwrap();
    let other = reverse(header) + &rows.lines().map(reverse).collect::<String>().repeat(100);
    let sandbox = penguins().with("other", other);
    assert_eq!(sandbox.ok("predict model other"), sandbox.ok("predict model data").repeat(100));
    let json = sandbox.json("predict model other --scores");
    let found = (json["scores"].as_array().unwrap().len(), &json["scores"][344 * 99]);
    assert_eq!(found, (34_400, &json["scores"][0]));
}

#[test]
fn what_training_never_saw_is_counted_and_a_missing_column_is_named() {
    let sandbox = (penguins().with("new", PENGUINS.replace("Torgersen", "Anvers")))
        .with("lacking", PENGUINS.replace("island", "isle"))
        .with("dotted", PENGUINS.replace("Adelie", "ADELIE."))
        .with("text", "1 1:2\n");
    let outcome = sandbox.run("predict model new");
    outcome.exits(0, "52 rows with an unseen category, such as \"Anvers\"");
    sandbox.run("predict model lacking").exits(1, "it lacks the column \"island\"");
    sandbox.run("predict model text").exits(1, "trained on a table");
    let accuracy = |file| sandbox.json(&format!("evaluate model {file}"))["accuracy"].take();
    assert_eq!(accuracy("dotted"), accuracy("data"));
}

#[test]
fn formulas_stay_text_in_a_written_table_and_numbers_and_plain_output_are_untouched() {
    let sandbox = Sandbox::new("=x,note,y\n-1,@a,=1+1\n-2,+b,=1+1\n5,c,-1\n6,d,-1\n");
    let sandbox = sandbox.trained("--ignore note --task classify");
    assert_eq!(sandbox.ok("predict model data"), "=1+1\n=1+1\n-1\n-1\n");
    let table = sandbox.ok("predict model data --keep note,=x");
    assert_eq!(table, "note,'=x,prediction\n'@a,-1,'=1+1\n'+b,-2,'=1+1\nc,5,-1\nd,6,-1\n");
    assert!(sandbox.ok("predict model data --scores").starts_with("'=1+1\t"));
}

#[test]
fn a_column_of_weights_is_as_if_its_rows_were_repeated() {
    let row = |row: usize| {
        format!("{},{},{}", ["1", "", "7", "3", "9"][row % 5], ["a", "b", "c"][row % 3], row % 2)
    };
    let weighted =
        Sandbox::new(format!("x,k,y,w\n{}", lines(14, |at| format!("{},{}", row(at), at % 3))));
    let repeated: String = (0..14).map(|at| (row(at) + "\n").repeat(at % 3)).collect();
    let expected = Sandbox::new(format!("x,k,y\n{repeated}")).json("train data --tolerance 1e-8");
    let found = weighted.json("train data -t y --weight w --tolerance 1e-8 -o model");
    assert_near(&found["objective"], &expected["objective"], 1e-6);
    weighted.ok("inspect model --check data");
}

#[test]
fn completions_name_the_flags() {
    assert!(Sandbox::new("").ok("completions bash").contains("--target"));
}

#[test]
fn a_german_sheet_is_read_rightly_or_asked_about() {
    let sandbox = Sandbox::new("qm;y\n30;600 €\n40;800 €\n60;1.200 €\n70;1.400 €\n");
    sandbox.run("train data").exits(1, "line 4, column \"y\": \"1.200 €\" could have");

    let sandbox =
        Sandbox::new("x;y\n500,5;0,5 m\n750;0,75 m\n1.250;1,25 m\n").with("one", "x\n1.000\n");
    let sandbox = sandbox.with("bare", "1,5\n2,5\n").trained("--kernel linear -c 100 --epsilon 0");
    assert_near(&sandbox.json("predict model one")["predictions"][0], 1.0, 1e-2);
    assert_near(&sandbox.json("evaluate model data")["r2"], 1.0, 1e-3);
    sandbox.run("predict model bare").exits(1, "give --separator");
}

fn typed() -> Sandbox {
    Sandbox::new(include_bytes!("files/typed.parquet"))
}

#[test]
fn parquets_columns_keep_their_types_and_each_is_accounted_for() {
    let expected = serde_json::json!({
        "wait": "durations, as days",
        "mass": "numbers",
        "price": "4 categories",
        "share": "5 categories",
        "size": "numbers",
        "region": "3 categories; 3 missing, flagged",
        "pair[0]": "numbers",
        "pair[1]": "numbers",
        "tags": "left out: maps, or lists that differ in length",
        "y": "the target",
        "__index_level_0__": "left out: a data frame's index",
    });
    let sandbox = typed();
    assert_eq!(sandbox.json("train data -o model")["columns"], expected);
    let header = "wait;mass;price;share;size;region;pair[0];pair[1]";
    let sandbox = sandbox.with("text", format!("{header}\n00:00:00;1,1250;0,5;0%;0;NA;0;0\n"));
    let first = |file| sandbox.json(&format!("predict model {file}"))["predictions"][0].clone();
    assert_near(&first("text"), first("data"), 1e-6);
}

#[test]
fn a_target_of_strings_is_classes_unless_regression_is_asked_for() {
    typed().run("train data -t price").exits(0, "4 classes, as the labels are text");
    let sandbox = typed().trained("-t price --task regress -c 100");
    assert!(sandbox.json("evaluate model data")["r2"].as_f64().unwrap() > 0.9);
}

#[test]
fn a_model_with_columns_of_version_1_reads_parquet_as_its_training_did() {
    let intervals = Sandbox::new(include_bytes!("files/intervals.parquet"));
    let model: &[u8] = include_bytes!("files/intervals-1.mercer");
    for (sandbox, model, expected) in [
        (typed(), &include_bytes!("files/typed-1.mercer")[..], include_str!("files/typed-1.txt")),
        (intervals, model, include_str!("files/intervals-1.txt")),
    ] {
        let found = sandbox.with("model", model).ok("predict model data --decimal comma");
        assert_eq!(found.lines().count(), expected.lines().count());
        for (found, expected) in found.lines().zip(expected.lines()) {
            let found = found.parse::<f64>().unwrap().into();
            assert_near(&found, expected.parse::<f64>().unwrap(), 1e-12);
        }
    }
}

#[test]
fn classes_that_differ_in_zeros_or_as_symbols_stay_apart_and_merged_ones_are_told() {
    for classes in [["1.1", "1.10"], ["01", "001"], ["Mb", "MB"]] {
        let rows = lines(12, |row| format!("{}.5,{}", row % 2, classes[row % 2]));
        let sandbox = Sandbox::new(format!("x,y\n{rows}")).trained("");
        assert_eq!(sandbox.ok("predict model data"), lines(12, |row| classes[row % 2].into()));
        assert_eq!(sandbox.json("evaluate model data")["accuracy"], 1.0);
    }
    let told = |data: &str, note| Sandbox::new(data).run("train data").exits(0, note);
    told("+1 1:1\n1 1:2\n+1 1:3\n-1 1:0\n", "classes: \"1\" is read as \"+1\"");
    told("x,y\n1,Yes\n2,yes\n3,Yes\n0,No\n", "the target; \"yes\" is read as \"Yes\"");
}

#[test]
fn a_saved_model_knows_the_signs_of_its_features_and_of_its_target() {
    let rows = lines(12, |row| format!("{row}%,${row}.50"));
    let sandbox = Sandbox::new(format!("x,y\n{rows}")).trained("");
    let sandbox = sandbox.with("bare", "x\n10\n").with("yen", "x,y\n10%,¥900\n");
    sandbox.run("predict model bare").exits(1, "line 2, column \"x\": \"10\" has no percent sign");
    sandbox.run("evaluate model yen").exits(1, "\"¥900\" is in another currency");
}

#[test]
fn the_index_that_pandas_writes_is_no_feature_though_it_repeats() {
    let rows = lines(40, |row| format!("{},{row}.5,{}", row % 10, row % 3));
    let sandbox = Sandbox::new(format!(",x,y\n{rows}")).trained("").with("new", "x\n1.5\n");
    assert_eq!(sandbox.ok("predict model new").lines().count(), 1);
}
