use mercer_recommend::{Recommender, Request, Settings};
use mercer_store::{Section, Writer};

use crate::toy::{fit, list, ring, small};

#[test]
fn a_loaded_model_gives_the_same_bits() {
    let mut model = fit(&Settings { is_ranked: true, ..small() }, ring());
    model.notes.names.insert("3".into(), "Three".into());
    let file = tempfile::NamedTempFile::new().unwrap();
    model.save(&file).unwrap();
    let loaded = Recommender::load(&file).unwrap();
    assert!(loaded.is_ranked() && loaded.notes == model.notes);
    assert_eq!(list(&loaded, "3", Request::default()), list(&model, "3", Request::default()));
    assert_eq!(loaded.similar("3", 5), model.similar("3", 5));
}

#[test]
fn histories_that_point_past_the_items_are_refused() {
    let rows = (vec![0_usize, 1], vec![7_u32], vec![1.0_f32], None::<()>);
    let notes = ([None::<()>; 4], Vec::<()>::new());
    let networks = ((vec![1_usize, 3], vec![1.0_f32; 3]), Vec::<()>::new(), None::<()>, 0_u32);
    let content = ((["u"].to_vec(), ["a"].to_vec(), rows), notes, networks);
    let file = tempfile::NamedTempFile::new().unwrap();
    Writer::new().add(Section::required("recommend", 1), &content).save(&file).unwrap();
    let error = Recommender::load(&file).err().unwrap().to_string();
    assert_eq!(error, "the model is malformed: the histories are impossible");
}

/// `files/make.sh` made both.
#[test]
fn a_file_of_version_1_still_gives_its_list() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/recommend/files");
    let model = Recommender::load(folder.join("version-1.mercer")).unwrap();
    let found = list(&model, "3", Request { count: 5, ..Request::default() });
    let printed = include_str!("files/version-1.tsv");
    assert!(model.is_ranked() && printed.lines().count() == found.len());
    for (line, (item, score)) in printed.lines().zip(found) {
        let (own, expected) = line.split_once('\t').unwrap();
        let error = score / expected.parse::<f32>().unwrap() - 1.0;
        assert!(own == item.to_string() && error.abs() < 1e-3, "{line}");
    }
}
