CREATE VIEW dds.visits AS SELECT EventDate AS day, URL FROM ods.events FINAL;
