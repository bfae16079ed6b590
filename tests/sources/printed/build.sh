#!/bin/sh
# Prints the PDFs of this folder again. It needs TeX Live, Ghostscript and the typst package of PyPI.
set -eu
cd "$(dirname "$0")"
work=$(mktemp -d)

print() {  # The engine, the source, the name of the PDF, and a preamble.
    for _ in 1 2; do
        "$1" -interaction=batchmode -output-directory="$work" -jobname="$3" "\\def\\fonts{${4:-}}\\input{$2}" >/dev/null
    done
    mv "$work/$3.pdf" .
}

print pdflatex formulas pdftex-no-unicode '\pdfgentounicode=0'
print pdflatex formulas pdftex-times '\usepackage{mathptmx}'
print xelatex formulas xetex
print lualatex formulas luatex-unicode '\usepackage{unicode-math}'
python -c 'import typst; typst.compile("formulas.typ", output="typst.pdf")'
for name in paper traps habits slides homework joined doubts edges rows lost typed; do print xelatex $name $name; done
gs -q -sDEVICE=pdfwrite -sOwnerPassword=secret -sUserPassword=secret -dLastPage=1 -o encrypted.pdf homework.pdf
rm -r "$work"
