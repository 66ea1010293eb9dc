# From this folder: conda env create -f environment.yml && conda activate ml-course
name: ml-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anyascii
  - anywidget>=0.9
  - babel>=2.14
  - beautifulsoup4>=4.13
  - charset-normalizer>=3.3
  - filelock>=3.13
  - ipykernel>=6.29,!=7.0.*,!=7.1.*,!=7.2.*,!=7.3.*
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyterlab>=4.6,<5
  - latex2mathml>=3.77
  - matplotlib-base>=3.8
  - mistune>=3.0
  - msgspec>=0.19
  - nbgrader>=0.9.5,<0.10
  - nh3>=0.2.21
  - numpy>=1.26
  - packaging>=23
  - psutil>=5.9
  - pygments>=2.17
  - python-libarchive-c>=5.1
  - python-tzdata
  - sphinx>=8.1
  - tqdm>=4.66
  # pip adds the course, JupyterLab's French pack, the site's theme and slides and, on Linux, the
  # grader's confinement. That needs the system's libseccomp; where there is none:
  # conda install -c conda-forge libseccomp
  - pip
  - pip:
      - .
