//! `mercer recommend sound`, on notes: some users play the low ones, and others the high.

use crate::sandbox::{Sandbox, lines};

const TRAIN: &str = "recommend sound train data music -o model --factors 2 --filters 8 --epochs 40 \
    --learning-rate 0.02";

/// A quarter of a second of 8-bit sound at 8 kHz.
fn wav(hertz: usize) -> Vec<u8> {
    let header = b"RIFF\xf4\x07\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\xd0\x07\0\0";
    let sample =
        |at: usize| 128.5 + 99.0 * ((at * hertz) as f64 / 8000.0 * std::f64::consts::TAU).sin();
    header.iter().copied().chain((0..2000).map(|at| sample(at) as u8)).collect()
}

/// Twelve tracks of two clips each, and two new ones.
pub(crate) fn library() -> Sandbox {
    let kinds = ["low", "high"];
    let plays = lines(96, |row| format!("{0}{1},{0}{2}", kinds[row % 2], row / 12, row / 2 % 6));
    let mut sandbox = Sandbox::new(format!("user,track\n{plays}"));
    for clip in 0..24 {
        let name = format!("music/{}{}_{}.wav", kinds[clip % 2], clip / 4, clip / 2 % 2);
        sandbox = sandbox.with(&name, wav([200, 2000][clip % 2] + 3 * clip));
    }
    sandbox.with("new/=deep.wav", wav(222)).with("new/shrill.wav", wav(2033))
}

#[test]
fn a_track_that_nobody_played_goes_to_those_who_play_its_like() {
    let sandbox = library().with("music/cover.jpg", "").with("music/low0_9.wav", &wav(200)[..444]);
    let trained = sandbox.run(&format!("{TRAIN} --validation 0.34 --json"));
    let trained = trained.exits(0, "cover.jpg").exits(0, "low0_9.wav: it is cut short").json();
    assert_eq!([&trained["training_tracks"], &trained["test_tracks"]], [8, 4]);
    assert_eq!([&trained["naming"], &trained["factorisation"]["status"]], ["prefix", "stationary"]);
    assert_eq!(trained["auc"], 1.0);

    assert!(sandbox.ok("recommend sound for model low0 new").starts_with("'=deep\t"));
    let all = sandbox.json("recommend sound for model high0 new music --top 99");
    assert_eq!(all["items"][0]["item"], "shrill");
    assert_eq!(all["items"].as_array().unwrap().len(), 8);
    sandbox.run("recommend sound for model nobody new").exits(0, "the mean user");

    for query in ["new/shrill.wav", "high0", "music/high0_1.wav"] {
        let similar = sandbox.ok(&format!("recommend sound similar model {query} music --top 5"));
        assert_eq!(similar.lines().filter(|line| line.starts_with("high")).count(), 5);
        assert!(query == "new/shrill.wav" || !similar.contains("high0"), "{similar}");
    }
    sandbox.ok("recommend sound filters model new --layer 1 -o filters.csv");
    assert!(sandbox.read("filters.csv").starts_with(b"filter,response,item,file,start\n"));

    let later =
        sandbox.with("later", "user,track\nlow0,=deep\nhigh0,shrill\nhigh1,=deep\nlow1,=deep\n");
    assert_eq!(later.json("recommend sound evaluate model later new")["auc"], 0.75);
    assert_eq!(later.json("inspect model")["training_tracks"], 8);
    later.run("predict model data").exits(1, "mercer recommend sound");
}

#[test]
fn mistakes_are_named_and_no_input_is_overwritten() {
    let sandbox = library().with("silent.wav", wav(0));
    let outcome = sandbox.run("recommend sound train data new");
    outcome.exits(1, "it has \"high0\", where they have \"=deep\"");
    let outcome = sandbox.run("recommend sound train data music -o music/low0_0.wav");
    outcome.exits(1, "one of the inputs");
    sandbox.run(&format!("{TRAIN} --validation 0.05")).exits(2, "a ranking needs two");

    sandbox.run(&format!("{TRAIN} --iteration-limit 1")).exits(3, "did not finish");
    sandbox.run("recommend sound for model low0 silent.wav").exits(1, "silent.wav: it is silent");
    let outcome = sandbox.run("recommend sound for model low0 new -o new/shrill.wav");
    outcome.exits(1, "one of the inputs");
    sandbox.run("recommend sound similar model nothing new").exits(1, "neither a file nor a track");
}
