format: jb-book
root: index
parts:
  - caption: Chapters
    chapters:
      - file: 01-reading-idx
      - file: 02-softmax-regression
      - file: 03-hidden-layer
      - file: 04-deeper-networks
      - file: 05-dropout
      - file: 06-convolutions
      - file: 07-towards-99-7
      - file: 08-your-own-data
      - file: scoreboard
  - caption: Appendices
    chapters:
      - file: appendix/troubleshooting
      - file: appendix/glossary
      - file: appendix/mathematics
      - file: appendix/tensorflow-1
      - file: appendix/reference
      - file: appendix/teachers
      - file: sources
  - caption: Worked solutions
    chapters:
      - glob: solutions/0*
