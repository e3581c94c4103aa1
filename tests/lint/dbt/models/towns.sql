{{ config(materialized='table', engine='ReplacingMergeTree()', order_by='(town, buyer)',
          projections=[{'name': 'by_buyer', 'query': 'SELECT * ORDER BY buyer'}],
          settings={'deduplicate_merge_projection_mode': 'rebuild'}) }}
SELECT town, buyer FROM {{ source('raw', 'buyers') }}
