title: Neural Networks from the Bytes Up
author: the MNIST course's authors
copyright: "2027"
only_build_toc_files: true

execute:
  execute_notebooks: cache
  timeout: 600
  stderr_output: remove # TensorFlow writes there as it loads

parse:
  myst_enable_extensions: [dollarmath]

html:
  use_multitoc_numbering: false

sphinx:
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx-mathjax-offline
    - mnist_course.sphinx
    - mnist_course.figures.sphinx
  config:
    myst_heading_anchors: 3
    nb_execution_raise_on_error: true
    nb_execution_show_tb: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    nb_merge_streams: true
    nb_render_markdown_format: myst
    # Figures bring their own HTML, so the book needs no widget manager and no network.
    nb_ipywidgets_js: {}
    nb_mime_priority_overrides: [[html, application/vnd.jupyter.widget-view+json, null]]
    html_theme_options:
      navbar_persistent: [] # or the theme shows two search boxes, and a dead button on phones
      home_page_in_toc: true
