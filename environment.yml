# For conda, mamba and Binder. From the root of a clone:
#   conda env create -f environment.yml
#   conda activate l2s-teach
#   l2s-teach lab
name: l2s-teach
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12 # Binder reads only this form
  - anywidget>=0.9.18
  - ipykernel>=7.4
  - ipywidgets>=8.1.5
  - jupyterlab>=4.3
  - matplotlib-base>=3.9
  - nbclient>=0.10
  - nbformat>=5.10
  - networkx>=3.3
  - numba>=0.61
  - numpy>=2.0
  - platformdirs>=4.2
  - pooch>=1.8.2
  - requests>=2.32
  - tqdm>=4.66
  - pip
  - pip:
      - .
