use mercer_text::{Corpus, Error, MAX_ALPHABET, Sampling, Settings};

fn sizes(corpus: &Corpus) -> [usize; 3] {
    [corpus.training_characters(), corpus.held_out_characters(), corpus.unknown_characters()]
}

#[test]
fn the_end_is_held_out_and_gives_the_alphabet_nothing() {
    let corpus = Corpus::new(&["é".repeat(180) + &"z".repeat(20)], None).unwrap();
    assert_eq!((sizes(&corpus), corpus.alphabet().characters()), ([180, 20, 20], &['é'][..]));
}

#[test]
fn each_long_text_gives_its_own_end() {
    let text = |body: &str, end: &str| body.repeat(45_000) + &end.repeat(5000);
    let corpus = Corpus::new(&[text("a", "x"), text("b", "y")], None).unwrap();
    assert_eq!(sizes(&corpus), [90_000, 10_000, 10_000]);
    assert_eq!(corpus.alphabet().characters(), ['a', 'b']);
}

#[test]
fn short_texts_are_joined_by_line_breaks_so_that_their_ends_are_learned() {
    let corpus = Corpus::new(&["12345678.", "", "12345678!\n"].repeat(10), None).unwrap();
    assert_eq!(sizes(&corpus), [180, 20, 0]);
    assert!(['.', '!', '\n'].iter().all(|&end| corpus.alphabet().contains(end)));
}

#[test]
fn too_little_text_or_a_bad_share_is_refused() {
    assert!(matches!(Corpus::new(&["", ""], None), Err(Error::Empty)));
    assert!(matches!(Corpus::new(&[""; 0], None), Err(Error::Empty)));
    assert!(matches!(Corpus::new(&["語".repeat(99)], None), Err(Error::Short { found: 99, .. })));
    for share in [-0.1, 0.6, f64::NAN] {
        assert!(matches!(Corpus::new(&["a".repeat(100)], Some(share)), Err(Error::Setting(_))));
    }
}

#[test]
fn the_least_text_trains_and_writes() {
    let corpus = Corpus::new(&["語".repeat(100)], Some(0.5)).unwrap();
    let model = Settings::default().fit(&corpus).unwrap().model;
    let sampler = model.sample("", Sampling { temperature: 1e9, seed: 0 }).unwrap();
    assert_eq!(sampler.take(50).collect::<Result<String, _>>().unwrap(), "語".repeat(50));
}

#[test]
fn of_a_huge_alphabet_the_commonest_are_kept() {
    let text: String =
        ('\u{10000}'..).take(70_000).chain("🦀🦀\u{10FFFF}\u{10FFFF}".chars()).collect();
    let corpus = Corpus::new(&[&text], Some(0.0)).unwrap();
    assert_eq!(corpus.alphabet().characters().len(), MAX_ALPHABET);
    assert!(corpus.alphabet().contains('🦀') && corpus.alphabet().contains(char::MAX));
    assert_eq!(corpus.unknown_characters(), 70_000 - MAX_ALPHABET + 1);

    let mut settings = Settings { units: Some(4), ..Settings::default() };
    settings.oversight.limits.iterations = Some(2);
    let model = settings.fit(&corpus).unwrap().model;
    // Most of its probability is on the unknown token, which it must never write.
    let mut written = model.sample("", Sampling::default()).unwrap().take(50);
    assert!(written.all(|character| model.alphabet().contains(character.unwrap())));
}
