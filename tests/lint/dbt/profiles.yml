shop:
  target: local
  outputs:
    local:
      type: clickhouse
      host: 127.0.0.1
      port: "{{ env_var('SHOP_PORT') | int }}"
      schema: shop
