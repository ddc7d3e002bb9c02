//! Semantic segmentation, or scene labelling: a class for every pixel.
//!
//! ```no_run
//! use mercer_vision::Picture;
//! use mercer_vision::scene::{Design, Examples, Label, Labeller, Plan, Settings};
//!
//! let settings = Settings {
//!     design: Design::Multiscale { scales: 3 },
//!     void: Some(vec![Label::Number(11)]),
//!     ..Settings::default()
//! };
//! let examples = Examples::find("camvid/train", None)?;
//! let fit = Plan::new(settings, &examples.pairs)?.fit()?;
//! println!("{} after {} epochs", fit.report.status, fit.report.epochs.len());
//! fit.model.save("streets.mercer")?;
//!
//! let labeller = Labeller::load("streets.mercer")?;
//! let evaluation = labeller.evaluate(&Examples::find("camvid/test", None)?.pairs)?;
//! println!("{} {}", evaluation.counts.accuracy(), evaluation.counts.mean_iou());
//!
//! let image = Picture::read("street.jpg")?;
//! let labelling = labeller.predict(&image)?;
//! std::fs::write("overlay.png", labeller.classes().overlay(&image, &labelling)?)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod classes;
mod convolutional;
mod counts;
mod design;
mod drawing;
mod examples;
mod label;
mod label_map;
mod labeller;
mod labelling;
mod multiscale;
mod plan;
mod recurrent;
mod settings;
mod stage;
mod view;

pub use classes::{Class, Classes};
pub use counts::PixelCounts;
pub use design::Design;
pub use examples::{Examples, Pair};
pub use label::Label;
pub use labeller::{Evaluation, Labeller};
pub use labelling::Labelling;
pub use plan::Plan;
pub use settings::Settings;
