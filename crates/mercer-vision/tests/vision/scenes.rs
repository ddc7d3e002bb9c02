use std::fs;
use std::path::Path;

use image::{ImageBuffer, Luma, Rgb, RgbImage, Rgba};
use mercer_vision::scene::{Design, Examples, Label, Labeller, Pair, PixelCounts, Plan, Settings};
use mercer_vision::{Error, Picture};
use tempfile::TempDir;

use crate::{assert_fails, fixture, write_all};

const DESIGNS: [Design; 3] =
    [Design::Convolutional, Design::Multiscale { scales: 2 }, Design::Recurrent { steps: 2 }];
const COLOURS: [[u8; 3]; 4] = [[0, 0, 200], [0, 200, 0], [200, 0, 0], [224, 224, 192]];

/// Of mixed sizes and shapes, as width and height.
fn size(scene: u32) -> (u32, u32) {
    [(32, 24), (32, 24), (64, 48), (24, 32)][scene as usize % 4]
}

/// Three bands in an order of the scene's own, and a corner that is 3.
fn class(scene: u32, x: u32, y: u32) -> usize {
    let (width, height) = size(scene);
    let band = if scene.is_multiple_of(2) { 3 * x / width } else { 3 * y / height };
    if x < 3 && y < 3 { 3 } else { (band + scene) as usize % 3 }
}

fn save_palette(path: &Path, scene: u32, bits: png::BitDepth, shift: usize) {
    let ((width, height), per_byte) = (size(scene), 8 / bits as u32);
    let mut encoder = png::Encoder::new(fs::File::create(path).unwrap(), width, height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_depth(bits);
    encoder.set_palette([0, 1, 2, 3].map(|index| COLOURS[(index + 4 - shift) % 4]).concat());
    let byte = |first: u32| {
        let index = |pixel: u32| (class(scene, pixel % width, pixel / width) + shift) % 4;
        (first..first + per_byte).fold(0, |byte, pixel| byte << bits as u8 | index(pixel)) as u8
    };
    let bytes: Vec<_> = (0..width * height).step_by(per_byte as usize).map(byte).collect();
    encoder.write_header().unwrap().write_image_data(&bytes).unwrap();
}

fn save_map(kind: &str, path: &Path, scene: u32) {
    let ((width, height), at) = (size(scene), |x, y| class(scene, x, y));
    let level = |x, y| [0_u8, 1, 2, 255][at(x, y)];
    let wide = |x, y| Luma([[7_u16, 300, 301, 9][at(x, y)]]);
    match kind {
        "grey" => ImageBuffer::from_fn(width, height, |x, y| Luma([level(x, y)])).save(path),
        "wide" => ImageBuffer::from_fn(width, height, wide).save(path),
        "grey as rgb" => RgbImage::from_fn(width, height, |x, y| Rgb([level(x, y); 3])).save(path),
        "colour" => ImageBuffer::from_fn(width, height, |x, y| Rgb(COLOURS[at(x, y)])).save(path),
        "clear" => ImageBuffer::from_fn(width, height, |x, y| match COLOURS[at(x, y)] {
            [224, ..] => Rgba([x as u8, 0, 0, 0]),
            [red, green, blue] => Rgba([red, green, blue, 255]),
        })
        .save(path),
        "palette" => return save_palette(path, scene, png::BitDepth::Eight, 0),
        _ => return save_palette(path, scene, png::BitDepth::Two, scene as usize % 4),
    }
    .unwrap();
}

/// Eight scenes, whose images show each class in its colour.
fn folder(kind: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    let [images, maps] = ["Images", "masks"].map(|name| folder.path().join(name));
    [&images, &maps].iter().for_each(|path| fs::create_dir(path).unwrap());
    for scene in 0..8 {
        save_map("colour", &images.join(format!("s{scene}.png")), scene);
        save_map(kind, &maps.join(format!("S{scene}_mask.png")), scene);
    }
    folder
}

fn pairs(folder: &TempDir) -> Vec<Pair> {
    Examples::find(folder, None).unwrap().pairs
}

fn plan(folder: &TempDir, design: Design, void: Option<&str>) -> Result<Plan, Error> {
    let void = void.map(|label| vec![label.parse().unwrap()]);
    let settings =
        Settings { design, width: 4, epochs: Some(40), rate: 0.03, void, ..Settings::default() };
    Plan::new(settings, &pairs(folder))
}

fn fit(folder: &TempDir, design: Design, void: Option<&str>) -> Labeller {
    plan(folder, design, void).unwrap().fit().unwrap().model
}

fn counts(model: &Labeller, folder: &TempDir) -> PixelCounts {
    model.evaluate(&pairs(folder)).unwrap().counts
}

#[test]
fn each_design_learns_and_predicts_the_same_once_saved() {
    let folder = folder("grey");
    let (path, pairs) = (folder.path().join("model"), pairs(&folder));
    for design in DESIGNS {
        let model = fit(&folder, design, None);
        let found = model.evaluate(&pairs).unwrap();
        let [accuracy, baseline] = [&found.counts, &found.baseline].map(PixelCounts::accuracy);
        assert!(accuracy > 0.88 && baseline < 0.6, "{design:?}: {accuracy}");
        let labelled: u32 = (0..8).map(size).map(|(width, height)| width * height - 9).sum();
        assert_eq!(found.counts.pixels(), u64::from(labelled));
        model.save(&path).unwrap();
        assert_eq!(counts(&Labeller::load(&path).unwrap(), &folder), found.counts);
        let speck = Picture::new([1, 3], 1, vec![9; 3]).unwrap();
        assert_eq!(model.predict(&speck).unwrap().size(), [1, 3]);
    }
}

/// The files are those that the test above saved.
#[test]
fn released_models_still_label() {
    let folder = folder("grey");
    for design in DESIGNS {
        let model = Labeller::load(fixture(&format!("scene-{}-1.mercer", design.name()))).unwrap();
        assert!(model.design() == design && counts(&model, &folder).mean_iou() > 0.8);
    }
}

#[test]
fn every_kind_of_map_teaches_the_same_and_is_written_back_in_kind() {
    let expected = counts(&fit(&folder("grey"), DESIGNS[1], None), &folder("grey"));
    for (kind, void, names) in [
        ("grey as rgb", None, "0 1 2"),
        ("wide", Some("9"), "7 300 301"),
        ("palette", Some("3"), "0 1 2"),
        ("colour", Some("#E0E0C0"), "#0000c8 #00c800 #c80000"),
        ("a palette for each", Some("e0e0c0"), "#0000c8 #00c800 #c80000"),
        ("clear", Some("transparent"), "#0000c8 #00c800 #c80000"),
    ] {
        let folder = folder(kind);
        let model = fit(&folder, DESIGNS[1], void);
        let found: Vec<_> = model.classes().all().iter().map(|it| &*it.name).collect();
        assert_eq!(found.join(" "), names);
        assert_eq!(counts(&model, &folder), expected, "{kind}");
        for pair in pairs(&folder) {
            let labelling = model.predict(&Picture::read(&pair.image).unwrap()).unwrap();
            fs::write(pair.labels, model.classes().label_map(&labelling).unwrap()).unwrap();
        }
        assert_eq!(counts(&model, &folder).accuracy(), 1.0, "{kind}");
    }
}

#[test]
fn a_model_reads_its_labels_from_maps_of_another_kind() {
    let model = fit(&folder("palette"), DESIGNS[1], Some("e0e0c0"));
    for kind in ["grey", "colour", "a palette for each"] {
        assert_eq!(counts(&model, &folder(kind)), counts(&model, &folder("palette")), "{kind}");
    }
    assert_fails(model.evaluate(&pairs(&folder("wide"))), "no pixel");
}

#[test]
fn white_is_void_only_beside_labels_that_count_up() {
    for (levels, void) in [([0, 255, 255], 0), ([0, 128, 255], 0), ([0, 1, 255], 1)] {
        let folder = folder("grey");
        for (scene, pair) in (0..).zip(pairs(&folder)) {
            let (width, height) = size(scene);
            let stripes = |x, _| Luma::<u8>([levels[x as usize / 4 % 3]]);
            ImageBuffer::from_fn(width, height, stripes).save(pair.labels).unwrap();
        }
        let plan = plan(&folder, DESIGNS[0], None).unwrap();
        assert_eq!(plan.classes().void().collect::<Vec<_>>(), [Label::Number(255)][..void]);
    }
}

#[test]
fn a_faulty_map_is_named_with_its_cause() {
    let folder = folder("grey");
    let map = folder.path().join("masks/S0_mask.png");
    let refusal = |void| plan(&folder, DESIGNS[0], void).err().unwrap().to_string();
    assert_eq!(refusal(Some("11")), "no label map has the label 11; they have 0, 1, 2, 255");
    ImageBuffer::from_fn(32, 24, |x, _| Luma([8 * x as u8])).save(&map).unwrap();
    assert!(refusal(None).contains("smoothed edges"));
    save_map("grey", &map, 3);
    let cause = "S0_mask.png: it is 24 × 32, but its image, upright, is 32 × 24";
    assert!(refusal(None).ends_with(cause));
    fs::write(&map, &fs::read(&map).unwrap()[..60]).unwrap();
    assert!(refusal(None).contains("S0_mask.png: cannot read the label map"));
    image::GrayImage::new(32, 24).save_with_format(&map, image::ImageFormat::Jpeg).unwrap();
    assert!(refusal(None).contains("it is not a PNG"));
}

#[test]
fn images_find_their_maps_by_name() {
    let found = |files: &str, labels: Option<&str>| {
        let folder = TempDir::new().unwrap();
        write_all(&folder, files.split(' '), b"");
        let all =
            Examples::find(&folder, labels.map(|it| folder.path().join(it)).as_deref()).ok()?;
        let name = |path: &Path| path.file_name().unwrap().to_string_lossy().into_owned();
        let pairs: Vec<_> =
            all.pairs.iter().map(|pair| name(&pair.image) + ":" + &name(&pair.labels)).collect();
        Some(format!("{} {} {}", pairs.join(" "), all.unpaired.len(), all.strays.len()))
    };
    let side_by_side = found("a.jpg a.png b.png b-mask.png c.jpg notes.txt", None);
    assert_eq!(side_by_side.unwrap(), "a.jpg:a.png b.png:b-mask.png 1 1");
    let named = found("x/1.JPG y/1.jpg m/x/1.jpg.png m/y/1_L.png m/2.png", Some("m"));
    assert_eq!(named.unwrap(), "1.JPG:1.jpg.png 1.jpg:1_L.png 1 0");
    let in_subfolders = found("img/a.jpg img/a_l.jpg gt/a_l.png gt/._a.png", None);
    assert_eq!(in_subfolders.unwrap(), "a_l.jpg:a_l.png 1 1");
    for unclear in ["a.jpg", "img/a.jpg img/a.png gt/a.png", "img/a.jpg gt/a.png masks/a.png"] {
        assert_eq!(found(unclear, None), None);
    }
}

#[test]
fn scores_follow_their_definitions() {
    let mut counts = PixelCounts::default();
    counts.add(&[0, 0, 0, 1, 1, 255], &[0, 0, 1, 1, 3, 2]);
    let ious = [0, 1, 2, 3].map(|class| counts.iou(class));
    assert_eq!(ious, [Some(2.0 / 3.0), Some(1.0 / 3.0), None, Some(0.0)]);
    assert_eq!((counts.accuracy(), counts.mean_iou()), (0.6, 1.0 / 3.0));
}

#[test]
fn a_name_in_the_legend_stays_text() {
    let folder = folder("grey");
    let settings =
        Settings { names: vec![(Label::Number(1), "<b>&\0".into())], ..Settings::default() };
    let plan = Plan::new(settings, &pairs(&folder)).unwrap();
    assert!(plan.classes().legend().contains(">&lt;b&gt;&amp;\u{fffd}</text>"));
}
