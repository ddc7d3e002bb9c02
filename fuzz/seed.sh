#!/bin/sh
# Starts each target's corpus from the project's own files. Needs mercer-libsvm's programs on the PATH.
set -eu
cd "$(dirname "$0")"
for target in targets/*.rs; do mkdir -p "corpus/$(basename "$target" .rs)"; done
cd corpus
crates=../../crates samples=../../samples

cp $crates/mercer-pipeline/tests/pipeline/files/*.mercer model
for system in recommend sound text vision; do
    cp $crates/mercer-$system/tests/$system/files/*.mercer system_model
done
cp $crates/mercer-io/tests/io/files/*.npy npy
printf '\0\0\10\2\0\0\0\2\0\0\0\2abcd' > idx/bytes
printf '\0\0\15\1\0\0\0\2abcdefgh' > idx/floats

cp $samples/workshop.qps mps
sed 's/QUADOBJ/RANGES\n r wood 5 hours -2\nBOUNDS\n MI orders chairs\nQMATRIX/' mps/workshop.qps > mps/ranges
sed 's/hours/h rs1/; s/ UP / FX /; s/QUADOBJ/QSECTION profit/' mps/workshop.qps > mps/fixed

head -12 $samples/penguins.csv > table/commas
tr ,. ';,' < table/commas > table/semicolons
tail -5 table/commas | tr , ' ' > table/spaces
printf 'A title\n\nid|mass|born|price|kind\n|kg|||\n1|3,5|31/01/2020|$1,200|"a ""b"""\n2|(4)|1 Feb 2020|12%%|c\nTotal|7|||\n' > table/title
printf 'at\tmass\t\n2024-01-31T12:30:00+01:00\t39.1 mm\t\nJanuary 31, 2024 1:05 PM\t1.234,5 mm\t\n' > table/times

head -2 $samples/digits.test > libsvm_data/digits
printf 'cat qid:3 7:1 2:4e-3 # a comment\r\n\n+1 0:.5\n' > libsvm_data/odd
printf '1 1:3 2:1\n1 1:4\n2 1:1 2:5\n2 2:6\n3 1:9 2:9\n3 1:8 3:1\n' > libsvm_data/three
head -4 libsvm_data/three > libsvm_data/two
printf '1 0:1 1:4 2:1\n2 0:2 1:1 2:3\n' > libsvm_data/gram

svm-train -q -t 4 libsvm_data/gram libsvm_model/precomputed
for kind in 0 1 2 3 4; do
    svm-train -q -s $kind -t $((kind % 4)) -b 1 libsvm_data/three libsvm_model/three-$kind
    svm-train -q -s $kind libsvm_data/two libsvm_model/two-$kind
done
for solver in 0 2 4 11; do
    liblinear-train -q -s $solver -B 1 libsvm_data/three liblinear_model/three-$solver
    liblinear-train -q -s $solver libsvm_data/two liblinear_model/two-$solver
done
liblinear-train -q -s 21 libsvm_data/two liblinear_model/one-class
