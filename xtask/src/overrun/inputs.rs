//! Inputs that take far longer to fit than the limits allow. Their labels are mostly noise.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use mercer_vision::Architecture;
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Input {
    /// A million rows of ten features.
    Tall,
    /// 200,000 such rows.
    Medium,
    /// 30,000 rows of 1,000 features.
    Wide,
    /// 99,000 categories, each in two rows.
    Categories,
    /// 60,000 pictures of 32 × 32.
    Pictures,
    /// 2,000 pictures of 128 × 128, each its own label map, with captions and an encoder.
    Scenes,
    /// 20 million characters.
    Text,
    /// Three million plays of 100,000 users, and the sound of 300 of their 20,000 tracks.
    Plays,
    /// A linear program of 3,000 rows and 60,000 columns, whose factor is dense.
    Program,
}

impl Input {
    pub(super) fn write(self, folder: &Path) -> Result<()> {
        let mut files = Files { folder, random: Random::seed_from_u64(1) };
        match self {
            Self::Tall => files.table("tall.csv", 1_000_000),
            Self::Medium => files.table("medium.csv", 200_000),
            Self::Wide => files.wide(30_000, 1000),
            Self::Categories => {
                files.lines("categories.csv", "code,class\n", 198_000, |row, random| {
                    format!("c{},{}", row / 2, random.random::<bool>())
                })
            }
            Self::Pictures => files.pictures(60_000, 32),
            Self::Scenes => files.scenes(2000, 128),
            Self::Text => files.lines("text", "", 1_000_000, |_, random| {
                format!("{:09} {:09}", random.random::<u32>() / 5, random.random::<u32>() / 5)
            }),
            Self::Plays => files.plays(3_000_000, 300),
            Self::Program => files.program(3000, 60_000),
        }
    }
}

struct Files<'a> {
    folder: &'a Path,
    random: Random,
}

impl Files<'_> {
    fn create(&self, name: &str) -> Result<BufWriter<File>> {
        let path = self.folder.join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        Ok(BufWriter::new(File::create(path)?))
    }

    fn lines(
        &mut self,
        name: &str,
        head: &str,
        count: usize,
        line: impl Fn(usize, &mut Random) -> String,
    ) -> Result<()> {
        let mut file = self.create(name)?;
        file.write_all(head.as_bytes())?;
        (0..count).try_for_each(|row| writeln!(file, "{}", line(row, &mut self.random)))?;
        Ok(file.flush()?)
    }

    /// `head`, and then random bytes.
    fn noise(&mut self, name: &str, head: &[u8], len: usize) -> Result<()> {
        let mut bytes = vec![0; len];
        self.random.fill(&mut bytes[..]);
        let mut file = self.create(name)?;
        file.write_all(&[head, &bytes].concat())?;
        Ok(file.flush()?)
    }

    /// With three targets: two classes, fifty, and a number.
    fn table(&mut self, name: &str, rows: usize) -> Result<()> {
        self.lines(name, "two,many,number,a,b,c,d,e,f,g,h,i,j\n", rows, |_, random| {
            let x: [f32; 10] = random.random();
            let number = (x[0] + x[1] + random.random::<f32>()) / 3.0;
            let features = x.map(|value| format!("{value:.3}")).join(",");
            format!("{},c{},{number:.4},{features}", number > 0.5, (50.0 * number) as u32)
        })
    }

    fn labels(&mut self, name: &str, rows: usize, classes: u32) -> Result<()> {
        self.lines(name, "", rows, |_, random| format!("c{}", random.random_range(0..classes)))
    }

    fn wide(&mut self, rows: usize, cols: usize) -> Result<()> {
        let header =
            format!("{{'descr': '|u1', 'fortran_order': False, 'shape': ({rows}, {cols})}}");
        let head = [&b"\x93NUMPY\x01\0\x76\0"[..], format!("{header:117}\n").as_bytes()].concat();
        self.noise("wide.npy", &head, rows * cols)?;
        self.labels("wide.labels", rows, 2)
    }

    fn pictures(&mut self, count: u32, side: u32) -> Result<()> {
        let head = [0x803, count, side, side].map(u32::to_be_bytes).concat();
        self.noise("pictures.idx", &head, (count * side * side) as usize)?;
        self.labels("pictures.labels", count as usize, 10)
    }

    fn scenes(&mut self, count: usize, side: u32) -> Result<()> {
        for number in 0..count {
            let edge = self.random.random_range(2..side - 2);
            let levels: Vec<u8> =
                (0..side * side).map(|at| 200 * u8::from(at % side < edge)).collect();
            for kind in ["images", "labels"] {
                let file = self.create(&format!("scenes/{kind}/{number}.png"))?;
                png::Encoder::new(file, side, side).write_header()?.write_image_data(&levels)?;
            }
        }
        self.lines("captions", "", 5 * count, |row, random| {
            let words = [(); 15]
                .map(|()| String::from_iter([(); 2].map(|()| random.random_range('a'..='z'))));
            format!("{}.png#{}\t{}", row / 5, row % 5, words.join(" "))
        })?;
        let config = r#"{"architecture": "lenet5", "pretrained_cfg": {"input_size": [3, 32, 32],
            "interpolation": "bilinear", "crop_pct": 1, "mean": [0, 0, 0], "std": [1, 1, 1]}}"#;
        self.noise("weights/config.json", config.as_bytes(), 0)?;
        let input = mercer_vision::Input { side: 32, channels: 3 };
        let network = "lenet5".parse::<Architecture>()?.build::<f32>(
            input,
            2,
            &mut mercer_nn::Init::he(0),
        )?;
        Ok(mercer_nn::weights::save(&network, self.folder.join("weights/model.safetensors"))?)
    }

    fn plays(&mut self, count: usize, heard: usize) -> Result<()> {
        self.lines("plays.csv", "user,track\n", count, |row, random| {
            format!("u{},t{}", row / 30, (20_000.0 * random.random::<f64>().powi(2)) as u32)
        })?;
        // Ten seconds of 8-bit sound at 8 kHz.
        let (rate, len) = (8000, 80_000);
        let fields = |fields: &[u32]| Vec::from_iter(fields.iter().flat_map(|it| it.to_le_bytes()));
        let format = fields(&[16, 0x1_0001, rate, rate, 0x8_0001]);
        let head =
            [&b"RIFF"[..], &fields(&[36 + len]), b"WAVEfmt ", &format, b"data", &fields(&[len])]
                .concat();
        (0..heard)
            .try_for_each(|track| self.noise(&format!("music/t{track}.wav"), &head, len as usize))
    }

    /// Each column covers five rows, and each row must be covered once.
    fn program(&mut self, rows: usize, columns: usize) -> Result<()> {
        let mut file = self.create("program.mps")?;
        writeln!(file, "NAME cover\nROWS\n N cost")?;
        (0..rows).try_for_each(|row| writeln!(file, " G r{row}"))?;
        writeln!(file, "COLUMNS")?;
        for column in 0..columns {
            writeln!(file, " x{column} cost {}", self.random.random_range(1..100))?;
            for fifth in 0..5 {
                writeln!(
                    file,
                    " x{column} r{} 1",
                    5 * self.random.random_range(0..rows / 5) + fifth
                )?;
            }
        }
        writeln!(file, "RHS")?;
        (0..rows).try_for_each(|row| writeln!(file, " rhs r{row} 1"))?;
        writeln!(file, "ENDATA")?;
        Ok(file.flush()?)
    }
}
