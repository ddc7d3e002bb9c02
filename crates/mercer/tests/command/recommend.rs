use crate::sandbox::{Sandbox, lines};

const QUICK: &str = "--dimensions 8 --epochs 10 --threads 1";

/// Two clubs of 12 users, who each have four of their club's five items.
fn clubs(row: impl Fn(usize, String, usize) -> String) -> String {
    lines(24 * 4, |at| {
        let (user, place) = (at / 4, at % 4);
        row(user, format!("{}{}", ["a", "b"][user % 2], (user / 2 + place) % 5), place)
    })
}

fn plain() -> String {
    "userId,movieId,rating,timestamp\n".to_owned()
        + &clubs(|user, item, place| format!("{user},{item},{}.5,{}", place + 1, 86_400 * place))
}

#[track_caller]
fn trained(table: &str, flags: &str) -> Sandbox {
    let sandbox = Sandbox::new(table);
    sandbox.ok(&format!("recommend train data -o model {QUICK} {flags}"));
    sandbox
}

fn column(printed: &str, at: usize) -> Vec<&str> {
    printed.lines().map(|line| line.split('\t').nth(at).unwrap()).collect()
}

#[test]
fn a_user_gets_the_missing_item_of_their_club_and_a_stranger_the_most_popular() {
    let sandbox = Sandbox::new(plain())
        .with("names", "genre,Movie ID,title\nx,a4,\"Up, Down\"\nx,b0,Left\nx,b1,left\n")
        .with("next", "movieId;userId\na4;0\nb4;1\nnew;1\na0;0\n");
    let run = sandbox.run(&format!("recommend train data --names names --json {QUICK}"));
    let printed = run.exits(0, "item \"movieId\", amount \"rating\", time \"timestamp\"").json();
    assert_eq!([&printed["users"], &printed["items"], &printed["pairs"]], [24, 10, 96]);

    let list = sandbox.ok("recommend for data.mercer 0 --top 100");
    assert_eq!((column(&list, 0)[0], column(&list, 2)[0]), ("a4", "Up, Down"));
    assert_eq!(list.lines().count(), 6);
    let all = sandbox.ok("recommend for data.mercer 0 --top 99 --include-known");
    assert_eq!(all.lines().count(), 10);
    let stranger = sandbox.run("recommend for data.mercer 00 --top 1").exits(0, "no user \"00\"");
    assert_eq!(stranger.stdout, "a1\t10\t\n");
    let lists = &sandbox.json("recommend for data.mercer 1 x")["lists"];
    assert_eq!([&lists[0]["items"][0]["item"], &lists[1]["stage"]], ["b4", "popularity"]);

    let similar = sandbox.ok("recommend similar data.mercer b2 --top 2");
    assert!(column(&similar, 0).iter().all(|item| item.starts_with('b') && *item != "b2"));
    sandbox.run("recommend similar data.mercer LEFT").exits(1, "both \"b0\" and \"b1\"");
    sandbox.run("recommend similar data.mercer c").exits(1, "no item \"c\"");

    // User 0 has one new item and user 1 two, of which the model knows one.
    let scores = sandbox.json("recommend evaluate data.mercer next --top 1");
    assert_eq!([&scores["recall"], &scores["ndcg"]], [0.75, 1.0]);
    assert_eq!(scores["most_popular"]["recall"], 0.0);
    sandbox.run("recommend evaluate data.mercer data").exits(1, "did not have in training");
    assert_eq!(sandbox.json("inspect data.mercer")["columns"]["amount"], "rating");
    sandbox.run("predict data.mercer data").exits(1, "`mercer recommend for`");
}

#[test]
fn a_table_gives_the_same_lists_however_it_is_saved() {
    let lists = |table: &str, flags| trained(table, flags).ok("recommend for model --all");
    let expected = lists(&plain(), "");
    let european = clubs(|user, item, place| {
        format!("{:02}.{:02}.2024;{item};{},5;{user}\r\n;;;", 20 - 2 * place, place + 1, place + 1)
    });
    let export = format!("Our export\n\nDate;Product ID;Stars;CUSTOMER\n{european}");
    assert_eq!(lists(&export, ""), expected);
    // Only the last date shows that the month comes first.
    let dates = ["01/05/2024", "02/03/2024", "03/01/2024", "03/20/2024"];
    let bare =
        clubs(|user, item, place| format!("{user}\t{item}\t{}.5\t{}", place + 1, dates[place]));
    let reversed: String = bare.split_inclusive('\n').rev().collect();
    assert_eq!(lists(&reversed, "--amount 3 --time 4"), expected);
}

#[test]
fn ids_stay_as_written_and_never_become_formulas() {
    let sandbox = trained("user,item\n007,=1+1\n007,NA\n7,NA\n7,1.0\n@me,1\n", "");
    sandbox.ok("recommend for model 7 @me -o lists.csv");
    let written = sandbox.text("lists.csv");
    let mut pairs: Vec<_> = written.lines().map(|line| line.rsplit_once(',').unwrap().0).collect();
    pairs.sort_unstable();
    assert_eq!(pairs, ["'@me,'=1+1", "'@me,1.0", "'@me,NA", "7,'=1+1", "7,1", "user,item"]);
    let printed = sandbox.json("recommend for model 007");
    assert_eq!(printed["lists"][0]["items"].as_array().unwrap().len(), 2);
    sandbox.run("recommend for model 7 -o model").exits(1, "one of the inputs");
}

#[test]
fn a_fault_in_the_table_names_its_line_and_its_cure() {
    for (table, code, message) in [
        (
            "user,item,plays\nu,a,1\nu,b,-2\n",
            1,
            "line 3, column \"plays\": an amount must be from 0",
        ),
        ("user,item,plays\nu,a,1\n\nu,b,\n", 1, "line 4, column \"plays\": \"\" is missing"),
        ("user,item,plays\nu,a,1\nu,b,lots\nu,c,2\n", 1, "--amount none"),
        ("user,item,date\nu,a,01/02/2024\nu,b,02/01/2024\n", 1, "--date-order"),
        ("user,item\nu,a\n,b\n", 1, "line 3, column \"user\": the cell is empty"),
        ("user,item\nu,a\nv,b\nv,b\n", 1, "no user has two interactions"),
        ("user,item\n", 1, "no rows"),
        ("user,thing,plays\nu,a,1\n", 2, "--item"),
        ("user,track_id,artist_id\nu,1,2\n", 2, "\"track_id\" or \"artist_id\" could be the item"),
        ("1,2,3\n1,4,3\n", 2, "it has no header"),
    ] {
        Sandbox::new(table).run("recommend train data").exits(code, message);
    }
}

#[test]
fn training_holds_out_stops_on_time_and_overwrites_no_input() {
    let sandbox = Sandbox::new(plain()).with("names", "id,name\nz,Z\n");
    let printed = sandbox.json(&format!("recommend train data --validation 0.25 {QUICK}"));
    assert_eq!([&printed["pairs"], &printed["test_users"]], [72, 24]);
    sandbox.run("recommend train data --time-limit 0 -o short").exits(3, "time limit");
    sandbox.run("recommend for short 0").exits(0, "did not finish");
    sandbox.run("recommend train data --names names -o names").exits(1, "one of the inputs");
    sandbox.run("recommend train data --names names").exits(1, "none of the items' IDs");
    sandbox.run("recommend train data --dimensions 1").exits(2, "from 2 to 1024");
}
