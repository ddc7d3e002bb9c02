//! Many images. Those in files are decoded only when they are used, so any number will fit.

mod array;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mercer_monitor::{Monitor, Observer, Oversight, Status};
use mercer_nn::{Pass, Tensor, on_threads, try_par_map};

use crate::{Error, Listing, Picture, Preprocessing};

/// The pixels of a batch in prediction: enough to share among threads, and few enough for the cache.
const BATCH_PIXELS: usize = 8 * 224 * 224;
const MOST_IN_BATCH: usize = 128;

type Forward<'a> = &'a (dyn Fn(&Tensor, &mut Pass) -> Result<Tensor, mercer_nn::Error> + Sync);

#[derive(Clone)]
enum Entry {
    File(PathBuf),
    Held(String, Arc<Picture>),
}

/// Images in order, each with a name.
#[derive(Clone, Default)]
#[doc(alias = "Images")]
pub struct Pictures {
    entries: Vec<Entry>,
    strays: Vec<PathBuf>,
    oversight: Oversight,
}

impl Pictures {
    /// Each path is an image, a folder of them, or an array of them in IDX or npy. An image with a
    /// bad header is refused here, before any long work.
    pub fn open(paths: &[impl AsRef<Path>]) -> Result<Self, Error> {
        let mut all = Self::default();
        for path in paths.iter().map(AsRef::as_ref) {
            let held = |(row, it)| Entry::Held(format!("{}:{row}", path.display()), Arc::new(it));
            match path.is_file().then(|| array::read(path)).transpose()?.flatten() {
                Some(images) => all.entries.extend((1..).zip(images).map(held)),
                None => all.add(Listing::of(path)?)?,
            }
        }
        Ok(all)
    }

    pub(crate) fn add(&mut self, Listing { images, strays }: Listing) -> Result<(), Error> {
        try_par_map(&images, Picture::check_header)?;
        self.entries.extend(images.into_iter().map(Entry::File));
        self.strays.extend(strays);
        Ok(())
    }

    /// Watches each pass of a network over them, and can cancel it. Its `iterations` counts the
    /// images that are done, and its `problems` all of them.
    pub fn observer(mut self, observer: Arc<dyn Observer>) -> Self {
        self.oversight.observer = Some(observer);
        self
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Each one's path. In an array, a colon and its number from 1 follow.
    pub fn names(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.entries.iter().map(|entry| match entry {
            Entry::File(path) => path.to_string_lossy(),
            Entry::Held(name, _) => name.into(),
        })
    }

    /// The paths of those that are files.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::File(path) => Some(path.as_path()),
            Entry::Held(..) => None,
        })
    }

    /// What their folders held that was skipped.
    pub fn strays(&self) -> &[PathBuf] {
        &self.strays
    }

    /// The image, if it is in memory.
    pub(crate) fn held(&self, number: usize) -> Option<&Picture> {
        match self.entries.get(number)? {
            Entry::Held(_, image) => Some(image),
            Entry::File(_) => None,
        }
    }

    pub(crate) fn get(&self, number: usize) -> Result<Cow<'_, Picture>, Error> {
        match &self.entries[number] {
            Entry::File(path) => Picture::read(path).map(Cow::Owned),
            Entry::Held(_, image) => Ok(Cow::Borrowed(image)),
        }
    }

    pub(crate) fn select(&self, numbers: &[usize]) -> Self {
        let entries = numbers.iter().map(|&number| self.entries[number].clone()).collect();
        Self { entries, strays: Vec::new(), oversight: self.oversight.clone() }
    }

    /// What `network` makes of each in inference, one after another.
    pub(crate) fn through(
        &self,
        preprocessing: &Preprocessing,
        network: Forward<'_>,
    ) -> Result<Vec<f32>, Error> {
        let (outputs, stop) = self.through_within(preprocessing, network, &Monitor::default())?;
        stop.map_or(Ok(outputs), |_| Err(Error::Cancelled))
    }

    /// The same for as many as `fit` leaves time for, with the reason if that is not all.
    pub(crate) fn through_within(
        &self,
        preprocessing: &Preprocessing,
        network: Forward<'_>,
        fit: &Monitor<'_>,
    ) -> Result<(Vec<f32>, Option<Status>), Error> {
        let size = (BATCH_PIXELS / preprocessing.side.pow(2).max(1)).clamp(1, MOST_IN_BATCH);
        let (own, mut outputs) = (self.oversight.monitor(self.len()), Vec::new());
        for first in (0..self.len()).step_by(size) {
            if let Err(status) = fit.poll().and(own.advance(first.min(size) as u64, f64::NAN)) {
                return Ok((outputs, Some(status)));
            }
            let crop = |number| self.get(number).map(|image| preprocessing.crop(&image));
            let squares = try_par_map(first..self.len().min(first + size), crop)?;
            let x = preprocessing.normalisation.tensor(&squares)?;
            outputs.extend(on_threads(|| network(&x, &mut Pass::inference()))?.values());
        }
        Ok((outputs, None))
    }
}

impl FromIterator<Picture> for Pictures {
    /// They are named by their numbers from 1.
    fn from_iter<I: IntoIterator<Item = Picture>>(images: I) -> Self {
        let held = |(number, it): (usize, _)| Entry::Held(number.to_string(), Arc::new(it));
        Self { entries: (1..).zip(images).map(held).collect(), ..Self::default() }
    }
}
