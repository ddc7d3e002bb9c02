use std::fs;

use mercer_recommend::Ids;
use mercer_sound::{Catalogue, Error, Naming, RATE};
use tempfile::TempDir;

use crate::signals::{chord, sampled, wav};

fn folder(names: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    for name in names.split(' ') {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "").unwrap();
    }
    folder
}

fn open(folder: &TempDir, items: &str) -> Result<Catalogue, Error> {
    let items = Ids::from(Vec::from_iter(items.split(' ').map(String::from)));
    Catalogue::open(&[folder], &items, None)
}

#[test]
fn the_table_s_items_decide_how_files_are_named() {
    for (files, items, naming, tracks) in [
        ("x/a_1.mp3 x/a_2.WAV new.ogg", "a_1 a_2", Naming::Name, "a_1:1 a_2:1 new:1"),
        ("a_1.mp3 a-clip2.mp3 b_7.mp3 c_1.mp3 c_2.mp3", "a b_7", Naming::Prefix, "a:2 b_7:1 c:2"),
        ("x/01.mp3 y/01.mp3", "x\\01.mp3 y/01", Naming::Path, "x\\01.mp3:1 y/01:1"),
        ("1/1.ogg 1/2.ogg 2/1.ogg 3/1.ogg z.ogg", "1 2 3", Naming::Folder, "1:2 2:1 3:1 z:1"),
        ("abba/x/1.mp3 abba/y/1.mp3 blur/2.mp3", "abba blur", Naming::TopFolder, "abba:2 blur:1"),
        ("000002.mp3 Cafe\u{301}.flac a.mp3", "2 café a.mp3", Naming::Name, "2:1 a.mp3:1 café:1"),
        ("7.mp3 007.mp3 a.mp3 AB.mp3", "7 a aB Ab", Naming::Name, "007:1 7:1 AB:1 a:1"),
    ] {
        let found = open(&folder(files), items).unwrap();
        let counts = found.files.iter().map(|(id, files)| format!("{id}:{}", files.len()));
        assert_eq!((found.naming, &*Vec::from_iter(counts).join(" ")), (naming, tracks));
    }
}

#[test]
fn one_name_in_two_folders_is_not_taken_for_one_track() {
    let error = open(&folder("a.mp3 x/01.mp3 y/01.mp3"), "a").unwrap_err().to_string();
    assert!(error.contains("have one name"), "{error}");
}

#[test]
fn strays_are_skipped_and_each_unusable_file_is_named() {
    let music = folder("cover.jpg ._a.wav .git/b.wav empty.mp3");
    assert!(open(&music, "a").unwrap().decode(&Default::default()).is_err());

    fs::write(music.path().join("a"), wav(RATE, 1, &sampled(RATE, 0.5, chord))).unwrap();
    fs::write(music.path().join("quiet.wav"), wav(RATE, 1, &[0.0; RATE])).unwrap();
    let catalogue = open(&music, "a").unwrap();
    let decoded = catalogue.decode(&Default::default()).unwrap();
    assert_eq!((catalogue.strays.len(), decoded.tracks.len(), &*decoded.tracks[0].id), (3, 1, "a"));
    let faults: Vec<_> = decoded.faults.iter().map(Error::to_string).collect();
    assert!(faults[0].contains("empty.mp3: ") && faults[1].ends_with("quiet.wav: it is silent"));

    assert!(open(&folder("notes.txt"), "a").unwrap_err().to_string().contains("holds no WAV"));
}
