{{ config(materialized='view') }}

{% set unit = 100 %}
SELECT
    day,
    sum(cents) / {{ unit }} AS euros
FROM {{ ref('takings') }}
GROUP BY day
