//! Image captioning with visual attention, by Show, Attend and Tell (Xu and others 2015).
//!
//! ```no_run
//! use mercer_vision::caption::{ImageIndex, Captioner, Encoded, Encoder, Examples, Settings};
//! use mercer_vision::{Picture, Pretrained, Source, hub::Hub};
//!
//! let resnet = Pretrained::load(&Source::of("timm/resnet18.a1_in1k"), None, &Hub::from_environment())?;
//! let examples = Examples::read("captions.tsv", &ImageIndex::of("photos")?)?.captioned;
//! let (held_out, training) = examples.split_at(100);
//!
//! let encoded = Encoded::new(Encoder::new(resnet)?, training, held_out, &Default::default())?;
//! let fit = Settings::default().fit(&encoded)?;
//! println!("{:?} {:?}", fit.report.validation_loss(), fit.model.evaluate(held_out, 3)?.bleu);
//! fit.model.save("photos.mercer")?;
//!
//! let image = Picture::read("dog.jpg")?;
//! let caption = Captioner::load("photos.mercer")?.predict(&image, 3)?;
//! println!("{caption}");
//! std::fs::write("dog.svg", caption.draw(&image)?)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod attention;
mod beam;
mod bleu;
mod captioner;
mod decoder;
mod drawing;
mod encoded;
mod encoder;
mod examples;
mod index;
mod training;
mod vocabulary;

pub use bleu::bleu;
pub use captioner::{Caption, Captioner, Evaluation};
pub use encoded::Encoded;
pub use encoder::Encoder;
pub use examples::{Example, Examples};
pub use index::ImageIndex;
pub use training::Settings;
pub use vocabulary::words;
