use std::fs;
use std::path::Path;

use image::{ImageFormat, RgbImage};
use mercer_vision::classifier::Examples;
use mercer_vision::{Listing, Pictures};
use tempfile::TempDir;

use crate::images::encoded;
use crate::{assert_fails, write_all};

/// These names hold a PNG, and those hold text.
fn folder(images: &[&str], others: &[&str]) -> TempDir {
    let (folder, png) = (TempDir::new().unwrap(), encoded(RgbImage::new(2, 2), ImageFormat::Png));
    write_all(&folder, images.iter().copied(), &png);
    write_all(&folder, others.iter().copied(), b"BMW and other notes");
    folder
}

#[test]
fn strays_are_skipped_and_counted() {
    let images = ["a/1.PNG", "a/deeper/2.jpg", "b/no extension"];
    let strays = [".git/x.png", "__MACOSX/a/1.png", "a/._1.PNG", "a/Thumbs.db", "b/notes.txt"];
    let folder = folder(&images, &strays);
    let listing = Listing::of(&folder).unwrap();
    assert_eq!(listing.images, images.map(|name| folder.path().join(name)));
    assert_eq!(listing.strays.len(), strays.len());

    let examples = Examples::from_folder(&folder).unwrap();
    assert_eq!(examples.labels().collect::<Vec<_>>(), ["a", "a", "b"]);
}

#[test]
fn a_folder_that_cannot_be_learned_from_says_why() {
    let read = |images, others| Examples::from_folder(folder(images, others));
    assert_fails(read(&[], &["a/notes.txt"]), "it holds no JPEG");
    assert_fails(read(&["1.png"], &[]), "a subfolder of images for each class");
    assert_fails(read(&["Train/a/1.png", "val/a/1.png"], &[]), "splits, not classes");
    assert_fails(read(&["a/1.png"], &["b/broken.jpg"]), "broken.jpg: cannot read the image");
    let vehicles = read(&["train/1.png", "bus/1.png", "cover.png"], &[]).unwrap();
    assert_eq!((vehicles.images().len(), vehicles.images().strays().len()), (2, 1));
}

#[cfg(unix)]
#[test]
fn links_are_followed_but_not_in_circles() {
    use std::os::unix::fs::symlink;
    let (folder, elsewhere) = (folder(&["a/1.png"], &[]), folder(&["2.png"], &[]));
    symlink(&elsewhere, folder.path().join("b")).unwrap();
    symlink("nowhere", folder.path().join(".#lock")).unwrap();
    assert_eq!(Listing::of(&folder).unwrap().images.len(), 2);
    symlink(&folder, folder.path().join("a/up")).unwrap();
    assert_fails(Listing::of(&folder), "up: it links to a folder above");
}

#[test]
fn an_array_must_be_shaped_as_images() {
    let folder = TempDir::new().unwrap();
    let open = |shape: &[u8]| {
        let path = folder.path().join("array");
        let lengths = shape.iter().flat_map(|&len| [0, 0, 0, len]);
        let header: Vec<_> = [0, 0, 8, shape.len() as u8].into_iter().chain(lengths).collect();
        fs::write(&path, [header, vec![200; 48]].concat()).unwrap();
        Pictures::open(&[path]).map(|images| images.len()).map_err(|error| error.to_string())
    };
    assert_eq!([open(&[3, 2, 8]), open(&[2, 4, 2, 3])], [Ok(3), Ok(2)]);
    assert!(open(&[3, 16]).unwrap_err().contains("its shape is [3, 16]"));
    assert!(open(&[1, 3, 4, 4]).is_err());
    assert!(Pictures::open(&[Path::new("no such file")]).is_err());
}
