//! Images with their classes.

use std::path::Path;

use mercer_data::{ClassNames, Holdout, Labels};

use crate::{Error, Listing, Pictures};

/// Images with their classes, of which some may be held out of training.
#[derive(Clone)]
pub struct Examples {
    pub(super) images: Pictures,
    pub(super) names: ClassNames,
    pub(super) classes: Vec<u32>,
    /// In rising order.
    pub(super) held_out: Vec<usize>,
}

impl Examples {
    /// With a label for each image.
    pub fn new(images: Pictures, labels: &Labels) -> Result<Self, Error> {
        if images.len() != labels.len() || images.is_empty() {
            let counts = format!("there are {} images and {} labels", images.len(), labels.len());
            return Err(Error::Data(counts));
        }
        let (names, classes) = ClassNames::of(labels);
        Ok(Self { images, names, classes, held_out: Vec::new() })
    }

    /// A folder with a subfolder for each class. An image that is in none is a stray.
    pub fn from_folder(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let (Listing { images, mut strays }, mut labels) =
            (Listing::of(folder)?, Labels::default());
        let (images, loose): (Vec<_>, _) = images.into_iter().partition(|path| {
            let mut parts = path.strip_prefix(folder).unwrap_or(path).iter();
            let class = parts.next().filter(|_| parts.next().is_some());
            class.map(|class| labels.push(&class.to_string_lossy())).is_some()
        });
        let has = |name: &str| labels.iter().any(|label| label.eq_ignore_ascii_case(name));
        if images.is_empty() {
            return Err(Error::in_file(folder, "it needs a subfolder of images for each class"));
        } else if ["train", "training"].into_iter().any(has)
            && ["val", "valid", "validation", "test", "testing"].into_iter().any(has)
        {
            let cause = "its subfolders are splits, not classes; give one of them";
            return Err(Error::in_file(folder, cause));
        }
        strays.extend(loose);
        let mut all = Pictures::default();
        all.add(Listing { images, strays })?;
        Self::new(all, &labels)
    }

    /// Keeps this share of each class from training.
    pub fn hold_out(self, fraction: f64, seed: u64) -> Result<Self, Error> {
        let count = self.classes.len();
        let held_out = Holdout { fraction, seed }.pick((0..count).collect(), |it| self.classes[it]);
        if held_out.is_empty() {
            let cause = format!("the share held out comes to none of the {count} images");
            return Err(Error::Data(cause));
        }
        Ok(Self { held_out, ..self })
    }

    /// Those that are held out, if any are.
    pub fn held_out(&self) -> Option<Self> {
        (!self.held_out.is_empty()).then(|| self.select(&self.held_out))
    }

    /// Those that are not.
    pub fn for_training(&self) -> Self {
        let is_kept = |number: &usize| self.held_out.binary_search(number).is_err();
        self.select(&(0..self.classes.len()).filter(is_kept).collect::<Vec<_>>())
    }

    /// All the images.
    pub fn images(&self) -> &Pictures {
        &self.images
    }

    /// Sets the images' [observer](Pictures::observer).
    pub fn observer(self, observer: std::sync::Arc<dyn mercer_monitor::Observer>) -> Self {
        Self { images: self.images.observer(observer), ..self }
    }

    /// The names of the classes, sorted.
    pub fn classes(&self) -> &ClassNames {
        &self.names
    }

    /// Each image's class.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.classes.iter().map(|&class| self.names.names()[class as usize].as_str())
    }

    /// Fails unless there is something to tell apart.
    pub fn check_for_training(&self) -> Result<(), Error> {
        let [only] = self.names.names() else { return Ok(()) };
        Err(Error::Data(format!("every image is of {only:?}, and training needs two classes")))
    }

    fn select(&self, numbers: &[usize]) -> Self {
        let classes = numbers.iter().map(|&number| self.classes[number]).collect();
        let images = self.images.select(numbers);
        Self { images, names: self.names.clone(), classes, held_out: Vec::new() }
    }
}
