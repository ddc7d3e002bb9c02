use std::fs;
use std::path::Path;
use std::time::Duration;

use image::{Rgb, RgbImage};
use mercer_nn::Init;
use mercer_vision::caption::{
    Captioner, Encoded, Encoder, Example, Examples, ImageIndex, Settings, bleu, words,
};
use mercer_vision::{Architecture, Oversight, Picture, Preprocessing, Pretrained, Status};
use tempfile::TempDir;

use crate::{assert_fails, fixture, write_all};

/// Untrained, but it tells colours apart.
fn encoder() -> Encoder {
    let (architecture, preprocessing): (Architecture, _) =
        ("lenet5".parse().unwrap(), Preprocessing::plain(24, 3));
    let network = architecture.build(preprocessing.input(), 1, &mut Init::he(0)).unwrap();
    Encoder::new(Pretrained { architecture, network, preprocessing, class_names: None }).unwrap()
}

fn walls(folder: &Path) -> Vec<Example> {
    let captions = ["A wall that is red .", "A wall that is green", "The deep blue sea, at night!"];
    let wall = |number: usize| {
        let image = folder.join(format!("{number}.png"));
        let mut colour = [20 + 3 * number as u8; 3];
        colour[number % 3] = 230;
        RgbImage::from_pixel(20 + number as u32, 30, Rgb(colour)).save(&image).unwrap();
        Example { image, captions: vec![captions[number % 3].into(); 1 + number % 2] }
    };
    (0..15).map(wall).collect()
}

#[test]
fn a_decoder_learns_what_to_say_and_says_the_same_once_saved() {
    let folder = TempDir::new().unwrap();
    let (examples, path, oversight) =
        (walls(folder.path()), folder.path().join("model"), Oversight::default());
    let (training, held_out) = examples.split_at(12);
    let (epochs, usual) = (Some(60), Settings::default());
    let settings = Settings { width: 12, epochs, batch_size: 6, rate: 0.03, dropout: 0.1, ..usual };
    let encoded = Encoded::new(encoder(), training, held_out, &oversight).unwrap();
    let mercer_vision::Fit { model, report } = settings.fit(&encoded).unwrap();
    assert!(report.validation_loss().unwrap() < 0.1, "{report:?}");
    let found = model.evaluate(held_out, 3).unwrap();
    assert_eq!(found.bleu, [1.0; 4]);
    assert!(found.bleu_with_wrong_images.unwrap()[0] < 0.3, "{found:?}");

    model.save(&path).unwrap();
    let image = Picture::read(&held_out[2].image).unwrap();
    let mut caption = Captioner::load(&path).unwrap().predict(&image, 3).unwrap();
    assert_eq!(caption, model.predict(&image, 3).unwrap());
    assert_eq!((&*caption.to_string(), caption.attention.len()), ("the deep blue sea at night", 6));
    for weights in &caption.attention {
        assert!(weights.len() == 16 && (weights.iter().sum::<f32>() - 1.0).abs() < 1e-5);
    }
    caption.words[0] = "</text><script>".into();
    let page = caption.draw(&image).unwrap();
    assert!(page.contains(">night</text>") && !page.contains("<script>"));
}

/// The file is the one that the test above saved.
#[test]
fn a_released_model_still_captions() {
    let folder = TempDir::new().unwrap();
    let model = Captioner::load(fixture("caption-1.mercer")).unwrap();
    assert_eq!(model.evaluate(&walls(folder.path()), 2).unwrap().bleu, [1.0; 4]);
}

#[test]
fn features_past_the_memory_limit_are_refused_before_any_image_is_read() {
    let mut oversight = Oversight::default();
    oversight.limits.memory = 100;
    let example = Example { image: "nowhere".into(), captions: vec!["a".into()] };
    assert_fails(Encoded::new(encoder(), &[example], &[], &oversight), "past the memory limit");
}

#[test]
fn encoding_ends_at_the_time_limit_and_the_fit_says_so() {
    let (folder, mut oversight) = (TempDir::new().unwrap(), Oversight::default());
    let examples = walls(folder.path());
    // Only its header is whole, so to read it would be an error.
    fs::write(&examples[1].image, &fs::read(&examples[1].image).unwrap()[..60]).unwrap();
    let encode = |limits: &_| Encoded::new(encoder(), &examples[..12], &examples[12..], limits);
    assert_fails(encode(&oversight), "1.png: cannot read");
    oversight.limits.time = Some(Duration::ZERO);
    let settings = Settings { width: 4, epochs: Some(1), ..Settings::default() };
    let fit = settings.fit(&encode(&oversight).unwrap()).unwrap();
    assert_eq!((fit.model.status(), fit.report.steps), (Status::TimeLimit, 1));
}

#[test]
fn words_have_no_case_or_punctuation() {
    let found = words("A dog 's \"T-shirt\" , the café’s 2 dogs - ÜBER 3.5 m.").join("|");
    assert_eq!(found, "a|dog's|t-shirt|the|café's|2|dogs|über|3.5|m");
}

#[test]
fn bleu_clips_counts_and_punishes_brevity() {
    let score = |candidate: &str, references: &[&str]| {
        let references: Vec<_> = references.iter().map(|it| words(it)).collect();
        bleu([(&words(candidate)[..], &references[..])])
    };
    let cats = ["the cat is on the mat", "there is a cat on the mat"];
    assert_eq!(score("the the the the the the the", &cats), [2.0 / 7.0, 0.0, 0.0, 0.0]);
    // Six words and four are equally near to five, and the shorter counts.
    assert_eq!(score("the cat is on the", &[cats[0], "a b c d"]), [1.0; 4]);
    let found = score("a cat on the mat is", &["is there a cat on the big mat"]);
    for (n, (found, product)) in (1..).zip(found.iter().zip([1.0, 0.6, 0.3, 0.1_f64])) {
        let expected = (1.0_f64 - 8.0 / 6.0).exp() * product.powf(1.0 / f64::from(n));
        assert!((found - expected).abs() < 1e-12);
    }
    assert_eq!(score("", &cats), [0.0; 4]);
}

/// What this text gives, beside `a.jpg`, `b c.JPG` and two that share a name.
fn read(text: impl AsRef<[u8]>) -> Result<String, String> {
    let folder = TempDir::new().unwrap();
    write_all(&folder, ["a.jpg", "pets/b c.JPG", "x/1.jpg", "y/1.jpg", "0.jpg"], b"");
    let file = folder.path().join("captions");
    fs::write(&file, text).unwrap();
    let index = ImageIndex::of(&folder).unwrap();
    let all = Examples::read(file, &index).map_err(|error| error.to_string())?;
    let describe = |Example { image, captions }: &Example| {
        let captions: Vec<_> = captions.iter().map(|it| words(it).join(" ")).collect();
        format!("{}: {}; ", image.file_name().unwrap().display(), captions.join(" / "))
    };
    let captioned: String = all.captioned.iter().map(describe).collect();
    Ok(format!("{captioned}{} {:?}", all.uncaptioned.len(), all.missing))
}

#[test]
fn a_file_of_captions_means_the_same_however_it_is_saved() {
    let expected = Ok("a.jpg: a dog wet / go dog; b c.JPG: a cat; 0 []".into());
    let tabs = "image\tcaption\r\na.jpg\tA dog, wet\r\n\r\nb c.JPG\tA cat\r\na.jpg\t\"Go\" dog\r\n";
    for text in [
        tabs,
        "a.jpg#0\tA dog , wet .\na.jpg#1\tGo \" dog \"\nb c.JPG#0\tA cat .\n",
        "\u{feff}image,caption\na.jpg,\"A dog, wet\"\na.jpg,\"\"\"Go\"\" dog\"\nb c.jpg,A cat\n",
        "a.jpg\t\"A dog wet\nb c.JPG\tA cat\na.jpg\tGo dog\"\n",
        "a.jpg,A dog wet\na.jpg,Go dog\nB C.jpg,A cat",
        "My pets\n\n;Text;File;Taken by\n0;A dog, wet;A.JPG;Mary Anne Smith\n1;Go dog;a;Mary Anne Smith\n2;A cat;C:\\photos\\pets\\b c.JPG;Jo\n",
        "image_name| comment_number| comment\na.jpg| 0| A dog , wet .\na.jpg| 1| Go dog\npets/b c.JPG| 0| A cat\n",
        "name,caption 1,caption 2\na.jpg,A dog wet,Go dog\nb c.JPG,A cat,\n",
        "b c.JPG,A cat,,,\na.jpg,A dog wet,Go dog,.,.\n",
    ] {
        assert_eq!(read(text), expected, "{text}");
    }
    let wide: Vec<_> =
        format!("\u{feff}{tabs}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(wide), expected);
    let spaced = read("a A, dog\na Go dog\na.jpg Sit now dog\n");
    assert_eq!(spaced.unwrap(), "a.jpg: a dog / go dog / sit now dog; 0 []");
}

#[test]
fn what_a_file_of_captions_lacks_is_counted_or_named() {
    let lacking = read("z.jpg#0\tGone\nz.jpg#1\tGone\na.jpg#0\tHere\n0.jpg#0\t.\n");
    assert_eq!(lacking.unwrap(), "a.jpg: here; 1 [\"z.jpg\"]");
    assert_eq!(read("a.jpg\nb c.JPG\nx/1.jpg\n").unwrap(), "3 []");
    assert!(read("a.jpg,One\n1.jpg,Two\n").unwrap_err().contains("line 2: \"1.jpg\" may be"));
    assert!(read("a.jpg,One\na.jpg,Two, or three\na.jpg,Four\n").unwrap_err().contains("line 2"));
    assert!(read("q.jpg,One\n").unwrap_err().contains("none of its columns"));
}
