# Maimon and Tsarfaty (2023): generated English stories, with each rater's score for coherence. Raters judged a
# story as a whole (holistic), or after reading it sentence by sentence (incremental). Its repository states no licence.
task: texts
texts:
  cohesentia: &holistic
    language: en
    departure: CoheSentia's holistic ratings
    train: {source: cohesentia/TrainData.json}
    test: {source: cohesentia/TestData.json}
    columns: {id: StoryID, text: Text, ratings: HolisticData, ratings_key: scores}
  cohesentia-incremental:
    <<: *holistic
    departure: CoheSentia's incremental ratings
    columns: {id: StoryID, text: Text, ratings: IncrementalData, ratings_key: scores}
files:
  cohesentia:
    url: https://raw.githubusercontent.com/AviyaMn/CoheSentia/891891af4d38518df2f305fa20a12bc9e63fd2e3/data/
    checksums:
      TestData.json: sha256:691b3b519c82cbe53fd8cae85cd67736535e31309a3afa2634b44c09a73a2331
      TrainData.json: sha256:1e7a6041e8e9237ce2ad327fd828d0fe565c074d11aff6a9fde3ed71d1b0c4aa
